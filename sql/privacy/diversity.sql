{# The privacy models, measured on each class for one sensitive column. An empty cell adds no
   diversity, but for the distance it is a value like any other.
   In: classes (class, q<position>, n), domain, total (rows), c.
   Out: place, class, size, top (rows with the commonest value), <kind>_l for each kind of l, distance. #}
{% from "privacy/cells.sql" import values %}
{% set code = "q%d" % domain.at %}
with whole as (
    select code, folded, n / {{ total }}e0 as share from {{ values(domain) }} as own
),
held as (
    select class, code, share, n, case when folded = '' then 0 else n end as filled
    from (select class, {{ code }} as code, cast(sum(n) as double) as n from {{ classes }} group by class, {{ code }}) as counted
    join whole using (code)
),
ranked as (
    select *,
        sum(n) over (partition by class) as size,
        max(filled) over (partition by class) as top,
        sum(filled) over (partition by class order by filled, code rows unbounded preceding) as tail
    from held
),
{% if domain.numbers %}
{# The distance of ordered values sums |P - Q| over every value of the table, with P and Q the
   shares up to it. P is flat between a class's own values, so each such stretch is summed at once,
   from the running sum of Q and the value at which Q passes P. #}
rising as (
    select code, q, sum(q) over (order by code rows unbounded preceding) - q as before
    from (select code, sum(n) over (order by code rows unbounded preceding) / {{ total }}e0 as q from {{ values(domain) }} as own) as shares
    union all
    select {{ domain.values }}, 2, sum(n * (1e0 * {{ domain.values }} - code)) / {{ total }} from {{ values(domain) }} as own
),
stretches as (
    select class, code as start,
        sum(n) over (partition by class order by code rows unbounded preceding) / size as p,
        lead(code, 1, {{ domain.values }}) over (partition by class order by code) as stop,
        lag(code) over (partition by class order by code) is null as is_first
    from ranked
),
crossings as (
    select p, crossing from (
        select p, is_value, sum(is_value) over (order by p, is_value rows unbounded preceding) as crossing
        from (select distinct p, 0 as is_value from stretches union all select q, 1 from rising) as merged
    ) as counted
    where is_value = 0
),
distances as (
    select class, sum(
        case when is_first then a.before else 0 end
        + p * (2 * middle - start - stop) + a.before + z.before - 2 * m.before
    ) / {{ [domain.values - 1, 1] | max }} as distance
    from (select *, least(greatest(crossing, start), stop) as middle from stretches join crossings using (p)) as parted
    join rising as a on a.code = start
    join rising as m on m.code = middle
    join rising as z on z.code = stop
    group by class
),
{% else %}
distances as (
    select class, sum(greatest(n / size - share, 0)) as distance from ranked group by class
),
{% endif %}
diverse as (
    select class, cast(max(size) as bigint) as size, cast(max(top) as bigint) as top,
        cast(sum(sign(filled)) as double) as distinct_l,
        case when max(top) > 0 then sum(filled) / exp(sum(filled * ln(greatest(filled, 1))) / sum(filled)) else 0 end as entropy_l,
        cast(sum(case when top + 1e-9 < {{ c | literal }} * tail then 1 else 0 end) as double) as recursive_l,
        sum(filled) / greatest(max(top), 1) as frequency_l
    from ranked
    group by class
)
select {{ domain.at }} as place, diverse.*, greatest(distance, 0) as distance
from diverse join distances using (class)
