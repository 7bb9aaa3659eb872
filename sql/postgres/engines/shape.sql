{# All that two relations must share for one to take the other's place.
   In: relation. Out: each column's name, type, type modifier and collation. #}
select attname, atttypid, atttypmod, attcollation
from pg_catalog.pg_attribute
where attrelid = cast({{ relation | literal }} as regclass) and attnum > 0
order by attnum
