{# The values that reach the support threshold within some group: the only ones worth a bit.
   In: read_values, members (members.sql), binned (places whose numbers are not items, but for markers).
   Out: place, folded, number, raw, n: one row per spelling of a text, and one per number. #}
with candidates as (
    select place, coalesce(folded, '') as folded, coalesce(number, 1e301) as number, group_bits, n,
        case when number is null then raw end as raw
    from {{ read_values }}
    where folded <> ''
        or number is not null{% if binned %} and (marked or place not in ({{ binned | literal }})){% endif %}

),
frequent as (
    select distinct place, folded, number
    from candidates join {{ members }} using (group_bits)
    group by place, folded, number, group_id, least_rows
    having sum(n) >= least_rows
)
select place, nullif(folded, '') as folded, nullif(number, 1e301) as number, raw,
    cast(sum(n) as bigint) as n
from candidates join frequent using (place, folded, number)
group by place, folded, number, raw
limit {{ most }}
