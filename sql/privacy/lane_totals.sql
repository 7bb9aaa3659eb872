{# In: domain, ranged, most. Out: the table's rows in each lane, in order. #}
{% from "privacy/cells.sql" import values %}
{% from "privacy/lanes.sql" import lane %}
select cast(sum(n) as bigint) as n
from (select n, {{ lane(domain, ranged, "own", most) }} as lane from {{ values(domain) }} as own) as laned
group by lane
order by lane
