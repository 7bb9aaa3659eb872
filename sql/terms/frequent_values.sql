-- The values that reach the support threshold within some group: the only ones worth a bit.
{# In: read_values, members (groups.sql), binned (places whose numbers are not items, but for markers), most.
   Out: place, folded, number, raw, n: one row per spelling of a text, and one per number. #}
-- 1e301 stands for "no number", so that the join below needs no test for null.
with listed_values as (
    select place, coalesce(folded, '') as folded, coalesce(number, 1e301) as number, group_bits, n,
        case when number is null then raw end as raw
    from {{ read_values }}
    where folded <> ''
        or number is not null{% if binned %} and (marked or place not in ({{ binned | literal }})){% endif %}

),
frequent as (
    select distinct place, folded, number
    from listed_values join {{ members }} using (group_bits)
    group by place, folded, number, group_id, least_rows
    having sum(n) >= least_rows
)
select place, nullif(folded, '') as folded, nullif(number, 1e301) as number, raw,
    cast(sum(n) as bigint) as n
from listed_values join frequent using (place, folded, number)
group by place, folded, number, raw
limit {{ most }}
