{# Which cells make up which group.
   In: cells (any relation with that column), groups (group_id, mask, barring, support, least_rows).
   Out: group_bits, group_id, barring (without the bits that no row has), support,
        least_rows (the fewest rows of the group in a context that is kept). #}
with occurring as (
    select distinct group_bits from {{ cells }}
),
in_use as (
    select bit_or(group_bits) as used_bits from occurring
)
select group_bits, group_id, barring & used_bits as barring, support, least_rows
from occurring
join {{ groups }} as listed on (group_bits & mask) = mask
cross join in_use
