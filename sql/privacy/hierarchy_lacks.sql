{# In: domain, tree (number, folded, name1, ...). Out: some values that the tree lacks, and how many it does. #}
{% from "privacy/cells.sql" import values %}
select shown, number, count(*) over () as lacking
from {{ values(domain) }} as own
where not exists (select 1 from {{ tree }} as tree where tree.number = own.number)
    and not exists (select 1 from {{ tree }} as tree where tree.folded = own.folded)
order by n desc, code
limit 5
