{# Exact quartiles. A value that holds over a quarter of the numbers is dominant, and stands apart.
   In: read_values, places. Markers are no numbers here.
   Out: place, numbers (how many are distinct), number, dominant; a cut is the first value above a quartile. #}
with counted as (
    select place, number, sum(n) as n
    from {{ read_values }}
    where number is not null and not marked and place in ({{ places | literal }})
    group by place, number
),
sizes as (
    select place, count(*) as numbers, sum(n) as total from counted group by place
),
weighed as (
    select place, number, n, numbers, 4 * n > total as dominant
    from counted join sizes using (place)
),
rests as (
    select place, sum(n) as rest from weighed where not dominant group by place
),
running as (
    select place, number, numbers, rest,
        sum(n) over (partition by place order by number rows unbounded preceding) - n as below
    from weighed join rests using (place)
    where not dominant
)
select place, numbers, min(number) as number, false as dominant
from running
group by place, numbers,
    case when 4 * below >= 3 * rest then 3 when 2 * below >= rest then 2 when 4 * below >= rest then 1 else 0 end
having min(below) > 0
union all
select place, numbers, number, dominant from weighed where dominant
