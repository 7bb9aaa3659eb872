{# The present values of some settings. In: names. Out: name, value. #}
select name, pg_catalog.current_setting(name) as value
from pg_catalog.unnest(array[{{ names | literal }}]) as names (name)
