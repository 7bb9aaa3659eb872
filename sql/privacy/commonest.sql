{# In: domain. Out: its commonest values (shown, number, n), and the rows that have any (filled). #}
{% from "privacy/cells.sql" import values %}
select shown, number, n, cast(sum(n) over () as bigint) as filled
from {{ values(domain) }} as own
where coalesce(folded, '?') <> ''
order by rarity
limit 5
