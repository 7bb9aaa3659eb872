-- The tables and views that a name may refer to, the nearest first.
{# Out: table_catalog, table_schema, table_name, table_type, in_search_path. #}
select current_database() as table_catalog, nspname as table_schema, relname as table_name,
    case when relkind in ('v', 'm') then 'VIEW' else 'BASE TABLE' end as table_type,
    pg_table_is_visible(c.oid) as in_search_path
from pg_catalog.pg_class as c join pg_catalog.pg_namespace as n on n.oid = relnamespace
where relkind in ('r', 'p', 'v', 'm', 'f') and nspname not in ('pg_catalog', 'information_schema')
    and not pg_is_other_temp_schema(n.oid)
order by in_search_path desc, nspname, relname
