{# Columns that hold each row's probability of being in a group. #}
{% from "macros/counts.sql" import count_rows %}

-- name: read
-- The rows that count, each with its probabilities as numbers.
{# In: rows, cells (of _Cell). Out: the columns of rows, and for the first cell written_0, probability_0
   (null if it is no number) and is_empty_0. #}
with numbered as (
    select *
        {% for cell in cells %}
        , {{ cell.written }} as written_{{ loop.index0 }}, {{ cell.number }} as number_in_{{ loop.index0 }}
        {% endfor %}
    from {{ rows }}
)
select *
    {% for cell in cells %}
    , case when {{ cell.is_marker }} then null else number_in_{{ loop.index0 }} end as probability_{{ loop.index0 }}
    , case when number_in_{{ loop.index0 }} is null then {{ cell.is_blank }} else {{ cell.is_marker }} end as is_empty_{{ loop.index0 }}
    {% endfor %}
from numbered

-- name: check
-- Look for faults in the probabilities, and count the rows that have them all.
{# In: read, columns (their numbers), weighting.
   Out: a row for is_whole (no probability is empty) and one for the rest, with the counts, the range of the
        row totals, and each column's range and one cell that is no number. #}
with totalled as (
    select *, 0{% for g in columns %} + probability_{{ g }}{% endfor %} as total from {{ read }}
)
select total is not null as is_whole, {{ count_rows(weighting) }}, min(total) as least_total, max(total) as most_total
    {% for g in columns %}
    , min(probability_{{ g }}) as least_{{ g }}, max(probability_{{ g }}) as most_{{ g }}
    , min(case when probability_{{ g }} is null and not is_empty_{{ g }} then written_{{ g }} end) as word_{{ g }}
    {% endfor %}
from totalled
group by 1

-- name: whole
-- The rows that have all their probabilities, which now sum to exactly 1.
{# In: read, columns, has_others (whether what is left to 1 is one more group, or only rounding), carried.
   Out: adverse, weight, the carried columns, probability_0, probability_1, ... #}
with totalled as (
    select *, 0{% for g in columns %} + probability_{{ g }}{% endfor %} as total from {{ read }}
)
select adverse, weight{% for name in carried %}, {{ name }}{% endfor %}
    {% for g in columns %}
    , probability_{{ g }} / {{ "greatest(total, 1)" if has_others else "total" }} as probability_{{ g }}
    {% endfor %}
    {% if has_others %}
    , greatest(1 - total, 0) as probability_{{ columns | length }}
    {% endif %}
from totalled
where total is not null and weight > 0
