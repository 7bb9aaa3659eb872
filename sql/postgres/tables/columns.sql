{# In: table. Out: column_name and column_type. #}
select attname as column_name, format_type(atttypid, atttypmod) as column_type
from pg_catalog.pg_attribute
where attrelid = cast({{ table | string | literal }} as regclass) and attnum > 0 and not attisdropped
order by attnum
