-- The two middle numbers of a column, by weight. They are the same unless the rows split evenly.
{# In: rows, number (SQL for a row's), markers (the numbers that mean "unknown"). Out: low, high. #}
with weighed as (
    select {{ number }} as number, sum(weight) as weight
    from {{ rows }}
    where {{ number }} is not null and weight > 0
        {% if markers %}
        and {{ number }} not in ({{ markers | literal }})
        {% endif %}
    group by 1
),
running as (
    select number,
        sum(weight) over (order by number rows unbounded preceding) as up_to_here,
        sum(weight) over () as total
    from weighed
)
select min(number) filter (where 2 * up_to_here >= total) as low,
    min(number) filter (where 2 * up_to_here > total) as high
from running
