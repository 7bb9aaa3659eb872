-- Measure each kind of l, and the distance that t limits, for one sensitive column in every class.
{# In: classes (class, code_<position>, row_count), domain, total (rows), c.
   Out: place, class, distinct_l, entropy_l, recursive_l, frequency_l, distance. #}
{% from "macros/domains.sql" import values %}
with table_shares as (
    select code, folded, row_count / {{ total }}e0 as table_share from {{ values(domain) }} as domain_values
),
-- An empty cell adds no diversity, but for the distance it is a value like any other.
class_values as (
    select class, code, table_share, row_count, case when folded = '' then 0 else row_count end as filled_rows
    from (
        select class, {{ domain.code }} as code, cast(sum(row_count) as double) as row_count
        from {{ classes }}
        group by class, {{ domain.code }}
    ) as counted
    join table_shares using (code)
),
ranked as (
    select *,
        sum(row_count) over (partition by class) as class_size,
        max(filled_rows) over (partition by class) as commonest_rows,
        sum(filled_rows) over (partition by class order by filled_rows, code rows unbounded preceding) as this_and_rarer_rows
    from class_values
),
{% if domain.numbers %}
-- For ordered values, the distance sums the gap between the class's and the table's running shares over
-- every value of the table. The class's is flat between its own values, so each such stretch is summed
-- at once, from the area under the table's and the value at which that passes the class's.
table_curve as (
    select code, table_running, sum(table_running) over (order by code rows unbounded preceding) - table_running as area_before
    from (
        select code, sum(row_count) over (order by code rows unbounded preceding) / {{ total }}e0 as table_running
        from {{ values(domain) }} as domain_values
    ) as shares
    union all
    select {{ domain.value_count }}, 2, sum(row_count * (1e0 * {{ domain.value_count }} - code)) / {{ total }} from {{ values(domain) }} as domain_values
),
stretches as (
    select class, code as start_code,
        sum(row_count) over (partition by class order by code rows unbounded preceding) / class_size as class_running,
        lead(code, 1, {{ domain.value_count }}) over (partition by class order by code) as stop_code,
        lag(code) over (partition by class order by code) is null as is_first
    from ranked
),
crossings as (
    select class_running, crossing_code from (
        select class_running, is_value, sum(is_value) over (order by class_running, is_value rows unbounded preceding) as crossing_code
        from (select distinct class_running, 0 as is_value from stretches union all select table_running, 1 from table_curve) as merged
    ) as counted
    where is_value = 0
),
distances as (
    select class, sum(
        case when is_first then at_start.area_before else 0 end
        + class_running * (2 * middle_code - start_code - stop_code)
        + at_start.area_before + at_stop.area_before - 2 * at_middle.area_before
    ) / {{ domain.gaps }} as distance
    from (
        select *, least(greatest(crossing_code, start_code), stop_code) as middle_code
        from stretches join crossings using (class_running)
    ) as parted
    join table_curve as at_start on at_start.code = start_code
    join table_curve as at_middle on at_middle.code = middle_code
    join table_curve as at_stop on at_stop.code = stop_code
    group by class
),
{% else %}
distances as (
    select class, sum(greatest(row_count / class_size - table_share, 0)) as distance from ranked group by class
),
{% endif %}
diversities as (
    select class,
        cast(sum(sign(filled_rows)) as double) as distinct_l,
        case when max(commonest_rows) > 0
            then sum(filled_rows) / exp(sum(filled_rows * ln(greatest(filled_rows, 1))) / sum(filled_rows))
            else 0 end as entropy_l,
        cast(sum(case when commonest_rows + 1e-9 < {{ c | literal }} * this_and_rarer_rows then 1 else 0 end) as double) as recursive_l,
        sum(filled_rows) / greatest(max(commonest_rows), 1) as frequency_l
    from ranked
    group by class
)
select {{ domain.position }} as place, diversities.*, greatest(distance, 0) as distance
from diversities join distances using (class)
