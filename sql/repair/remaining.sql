{# The units that are left once some grants are frozen.
   In: units, grants, layout. Out: as queue.sql. #}
{% from "macros/words.sql" import words %}
select {{ words(layout, "units.w") }}, units.group_bits, n - coalesce(amount, 0) as n, units.unit
from {{ units }} as units left join {{ grants }} as grants on grants.unit = units.unit
where n > coalesce(amount, 0)
