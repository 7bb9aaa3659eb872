{# The counts behind the impact table. `rows` is columns/rows.sql, and `stratum` is SQL for a row's
   value of --by. Equal cells are folded first, so that the costly reading of text is done once for each. #}
{% from "macros/counts.sql" import count_rows, first, totals %}

-- name: count
-- Count the rows by stratum, by group and by each protected column's value.
{# In: rows, protected (of _Protected), read_from (the columns that values and strata are read from),
       stratum (or none), weighting, counts, most (how many values of a column are told apart).
   Out: stratum, group_bits, value_0, value_1, ... (null if unknown, '' if not told apart), and the counts. #}
with folded as (
    select group_bits
        {% for name in read_from %}
        , {{ name }}
        {% endfor %}
        {% for column in protected %}
        , case when {{ column.is_known }} then '' end as known_{{ loop.index0 }}
        {% endfor %}
        , {{ count_rows(weighting) }}
    from {{ rows }}
    group by {{ first(1 + read_from | length + protected | length) }}
),
valued as (
    select {{ stratum or "cast(null as varchar)" }} as stratum, group_bits, {{ counts | join(", ") }}
        {% for column in protected %}
        , {% if column.value %}{{ column.value }}{% else %}known_{{ loop.index0 }}{% endif %} as value_{{ loop.index0 }}
        {% endfor %}
    from folded
),
sized as (
    select *
        {% for column in protected %}
        , sum(n) over (partition by value_{{ loop.index0 }}) as rows_with_{{ loop.index0 }}
        {% endfor %}
    from valued
),
-- The rarest values of a column that has many are counted as one.
listed as (
    select stratum, group_bits, {{ counts | join(", ") }}
        {% for column in protected %}
        , case when value_{{ loop.index0 }} is null
                or dense_rank() over (order by rows_with_{{ loop.index0 }} desc, md5(value_{{ loop.index0 }})) <= {{ most }}
            then value_{{ loop.index0 }} else '' end as value_{{ loop.index0 }}
        {% endfor %}
    from sized
)
select stratum, group_bits{% for _ in protected %}, value_{{ loop.index0 }}{% endfor %}{{ totals(counts) }}
from listed
group by {{ first(2 + protected | length) }}

-- name: strata
-- The strata that occur, each with one spelling of its value.
{# In: rows, read_from, stratum, spelling, most. Out: stratum, spelling. #}
with distinct_cells as (
    select distinct {{ read_from | join(", ") }} from {{ rows }}
)
select {{ stratum }} as stratum, min({{ spelling }}) as spelling
from distinct_cells
group by 1
limit {{ most }}

-- name: rows_of_stratum
-- The rows of one stratum.
{# In: rows, stratum, key (that of the one wanted). Out: the columns of rows. #}
select * from {{ rows }} where {{ stratum }} is not distinct from {{ key | literal }}
