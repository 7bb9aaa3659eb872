{# The present values of some settings, and whether each is the connection's own (LOCAL).
   In: names. Out: name, value, scope. #}
select name, value, scope from duckdb_settings() where name in ({{ names | literal }})
