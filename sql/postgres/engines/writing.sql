{# What must hold before a lasting table is written. #}

-- name: may_create
-- Whether a schema exists and this role may make a table in it.
{# In: schema. Out: allowed. #}
select count(*) > 0 as allowed
from pg_catalog.pg_namespace
where nspname = {{ schema | literal }} and has_schema_privilege(oid, 'create')

-- name: may_update
-- How much of a table this role may update.
{# In: table. Out: on_table, on_some_column. #}
select has_table_privilege({{ table | literal }}, 'update') as on_table,
    has_any_column_privilege({{ table | literal }}, 'update') as on_some_column

-- name: lock
-- Keep other writers out from the last check until the commit.
{# In: table, whole (whether to lock the table, or else each of its rows). #}
{% if whole %}
lock table {{ table }} in share row exclusive mode
{% else %}
select count(*) from (select from {{ table }} for no key update) as locked
{% endif %}
