{# A table with some rows dropped and others repeated.
   In: table, rows, quotas (group_bits, adverse, copies: of every row, and change: to that for a chosen row), chosen, numbers (copy: 1, 2, ...).
   Out: row_id, c0, c1, ... #}
with counted as (
    select counted.row_id, copies + case when chosen.row_id is null then 0 else change end as copies
    from (select row_id, copies, change from {{ rows }} join {{ quotas }} using (group_bits, adverse)) as counted
    left join {{ chosen }} as chosen on chosen.row_id = counted.row_id
)
select source.*
from {{ table.rows }} as source
left join counted on counted.row_id = source.row_id
join {{ numbers }} as numbers on numbers.copy <= coalesce(copies, 1)
