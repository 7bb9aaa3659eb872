{# Which cells make up which group.
   In: cells (any relation with that column), groups (group_id, mask, barring, support, least_rows).
   Out: cell, group_id, barring (without the bits that no row has), support,
        least_rows (the fewest rows of the group in a context that is kept). #}
with occurring as (
    select distinct cell from {{ cells }}
),
in_use as (
    select bit_or(cell) as used_bits from occurring
)
select cell, group_id, barring & used_bits as barring, support, least_rows
from occurring
join {{ groups }} as listed on (cell & mask) = mask
cross join in_use
