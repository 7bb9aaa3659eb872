{# A table with a weight for each row. Rows that are not decisions get 1.
   In: table, rows, weights (group_bits, adverse, factor). Out: row_id, c0, c1, ..., and the weight. #}
select source.*, coalesce(factor, 1) as c{{ table.fields | length }}
from {{ table.rows }} as source
left join (select row_id, factor from {{ rows }} join {{ weights }} using (group_bits, adverse)) as weighed on weighed.row_id = source.row_id
