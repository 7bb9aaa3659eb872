{# The search path without pg_catalog, which then comes first, so that no schema overrides a built-in function.
   Out: path. #}
select coalesce(pg_catalog.string_agg(pg_catalog.quote_ident(name), ', ' order by place), '') as path
from pg_catalog.unnest(pg_catalog.current_schemas(false)) with ordinality as schemas (name, place)
where name <> 'pg_catalog'
