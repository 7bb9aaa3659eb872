{# The state of a PostgreSQL connection. #}

-- name: present
-- Read the present values of some settings.
{# In: names. Out: name, value. #}
select name, pg_catalog.current_setting(name) as value
from pg_catalog.unnest(array[{{ names | literal }}]) as names (name)

-- name: set
-- Change settings until the transaction ends.
{# In: values (by name). #}
select 0 as written
    {% for name, value in values.items() %}
    , pg_catalog.set_config({{ name | literal }}, {{ value | literal }}, true)
    {% endfor %}

-- name: own_transaction
-- Set up a transaction of our own. A reader works on one snapshot.
-- A writer must see what others have committed meanwhile.
{# In: write. #}
set transaction isolation level {{ "read committed" if write else "repeatable read" }};
set local jit = off;
set local work_mem = '128MB'

-- name: search_path
-- The search path without pg_catalog, which then comes first, so that no schema overrides a built-in function.
{# Out: path. #}
select coalesce(pg_catalog.string_agg(pg_catalog.quote_ident(name), ', ' order by place), '') as path
from pg_catalog.unnest(pg_catalog.current_schemas(false)) with ordinality as schemas (name, place)
where name <> 'pg_catalog'

-- name: server
-- Find out whether work can be done on this connection.
{# Out: one row. #}
select current_setting('server_encoding') as encoding,
    pg_is_in_recovery() as is_replica,
    current_setting('transaction_read_only') = 'on' as is_read_only,
    current_setting('transaction_isolation') in ('repeatable read', 'serializable') as has_snapshot,
    has_database_privilege(current_database(), 'temporary') as may_make_temporary,
    quote_ident(current_database()) as database,
    quote_ident(current_user) as role
