{# The state of a DuckDB connection. #}

-- name: present
-- Read some settings, and whether each is the connection's own (LOCAL).
{# In: names. Out: name, value, scope. #}
select name, value, scope from duckdb_settings() where name in ({{ names | literal }})

-- name: set
-- Change a setting for this connection alone.
{# In: name, value (none to follow the database's again). #}
{% if value is none %}
reset session {{ name }}
{% else %}
set session {{ name }} = {{ value | literal }}
{% endif %}

-- name: memory_limit
-- Bound the memory of a connection of our own.
{# In: limit. #}
set memory_limit = {{ limit | literal }}

-- name: transaction_id
-- Identify the transaction. Two calls give the same id only inside an open one.
{# Out: id. #}
select txid_current() as id

-- name: zone
-- Read the connection's time zone.
{# Out: zone. #}
select current_setting('TimeZone') as zone

-- name: zones
-- List the time zones of the world's places.
{# Out: name. #}
select name from pg_timezone_names() where contains(name, '/') order by name
