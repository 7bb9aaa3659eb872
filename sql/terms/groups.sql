-- name: count_by_group_bits
-- Count the rows in each combination of protected conditions that occurs.
{# In: rows, weighting, most. Out: group_bits, records (without weights), and the counts. #}
{% from "macros/counts.sql" import count_rows %}
select group_bits, count(*) as records, {{ count_rows(weighting) }}
from {{ rows }}
group by group_bits
limit {{ most }}

-- name: members
-- Which combinations of protected conditions belong to which group.
{# In: counted (any relation with group_bits), groups (group_id, mask, barring, support, least_rows).
   Out: group_bits, group_id, barring (without the bits that no row has), support,
        least_rows (the fewest rows of the group in a context that is kept). #}
with occurring as (
    select distinct group_bits from {{ counted }}
),
in_use as (
    select bit_or(group_bits) as used_bits from occurring
)
select group_bits, group_id, barring & used_bits as barring, support, least_rows
from occurring
join {{ groups }} as listed on (group_bits & mask) = mask
cross join in_use
