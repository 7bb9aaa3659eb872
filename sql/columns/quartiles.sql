-- Cut columns of numbers at their exact quartiles.
-- A value that holds over a quarter of the numbers is dominant, and stands apart.
{# In: read_values, places. Markers are no numbers here.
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
remainders as (
    select place, sum(n) as other_rows from weighed where not dominant group by place
),
-- The quartiles are those of the rows that do not hold a dominant value.
running as (
    select place, number, numbers, other_rows,
        sum(n) over (partition by place order by number rows unbounded preceding) - n as rows_below
    from weighed join remainders using (place)
    where not dominant
)
select place, numbers, min(number) as number, false as dominant
from running
group by place, numbers,
    case when 4 * rows_below >= 3 * other_rows then 3 when 2 * rows_below >= other_rows then 2 when 4 * rows_below >= other_rows then 1 else 0 end
having min(rows_below) > 0
union all
select place, numbers, number, dominant from weighed where dominant
