{# Whether a schema exists and this role may make a table in it. In: schema. Out: allowed. #}
select count(*) > 0 as allowed
from pg_catalog.pg_namespace
where nspname = {{ schema | literal }} and has_schema_privilege(oid, 'create')
