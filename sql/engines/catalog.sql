-- The tables and views that a name may refer to, the nearest first.
{# Out: table_catalog, table_schema, table_name, table_type, in_search_path. #}
select table_catalog, table_schema, table_name, table_type,
    table_catalog = 'temp' or in_search_path(table_catalog, table_schema) as in_search_path
from information_schema.tables
order by table_catalog <> 'temp', table_catalog <> current_database(), table_schema <> current_schema(), table_name
