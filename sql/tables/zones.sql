{# The time zones of the world's places. Out: name. #}
select name from pg_timezone_names() where contains(name, '/') order by name
