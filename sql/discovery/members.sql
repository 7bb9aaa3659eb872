{# Which cells make up which group.
   In: cells (any relation with that column), groups (group_id, mask, support, least_rows).
   Out: cell, group_id, support, least_rows (the fewest rows of the group in a context that is kept). #}
select cell, group_id, support, least_rows
from (select distinct cell from {{ cells }}) as cells
join {{ groups }} as listed on (cell & mask) = mask
