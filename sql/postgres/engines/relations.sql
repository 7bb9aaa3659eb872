{# What PostgreSQL's catalog says about one relation. #}

-- name: columns
-- List the columns of a table. A domain goes by the type under it.
{# In: table. Out: column_name, column_type, is_built_in (the type), has_own_collation. #}
select attname as column_name,
    format_type(base.oid, case when own.typtype = 'd' then own.typtypmod else atttypmod end) as column_type,
    base.typnamespace = cast('pg_catalog' as regnamespace) as is_built_in,
    attcollation not in (0, cast('pg_catalog."default"' as regcollation)) as has_own_collation
from pg_catalog.pg_attribute
join pg_catalog.pg_type as own on own.oid = atttypid
join pg_catalog.pg_type as base on base.oid = case when own.typtype = 'd' then own.typbasetype else own.oid end
where attrelid = cast({{ table | literal }} as regclass) and attnum > 0 and not attisdropped
order by attnum

-- name: shape
-- All that two relations must share for one to take the other's place.
{# In: relation. Out: each column's name, type, type modifier and collation. #}
select attname, atttypid, atttypmod, attcollation
from pg_catalog.pg_attribute
where attrelid = cast({{ relation | literal }} as regclass) and attnum > 0
order by attnum
