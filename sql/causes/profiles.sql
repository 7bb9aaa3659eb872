{# What the model needs of the rows beyond their items. #}
{% from "macros/counts.sql" import count_rows %}
{% from "macros/item_bits.sql" import encoded %}
{% from "macros/text.sql" import fold %}

-- name: rare_values
-- Number the commonest values of a column, so that each can have an effect of its own in the model.
{# In: rows, reading (the column, as columns/rows.sql has it), is_text, weighting, least_rows, most.
   Out: spelling, standing (from 1, the same for all spellings of a value). #}
with spellings as (
    select {{ reading }} as spelling, {{ count_rows(weighting) }} from {{ rows }} group by {{ reading }}
),
folded as (
    select spelling, n, {{ fold("spelling") if is_text else "spelling" }} as same_value from spellings where spelling is not null
),
sized as (
    select *, sum(n) over (partition by same_value) as value_rows from folded
    {{ "where same_value <> ''" if is_text }}
),
ranked as (
    select spelling, dense_rank() over (order by value_rows desc, {{ "md5(same_value)" if is_text else "same_value" }}) as standing
    from sized
    where value_rows >= {{ least_rows }}
)
select spelling, cast(standing as integer) as standing from ranked where standing <= {{ most }}

-- name: detailed
-- Each row as a profile that also tells apart what items do not: exact numbers, and the rarer values of a column.
{# In: rows, encoding, weighting, numbers (SQL by name), rare (a reading and its rare_values, by name).
   Out: row_id, the item bits, group_bits, those, and the counts. #}
select row_id, {{ encoded(encoding) }}, group_bits,
    {% for name, number in numbers.items() %}
    {{ number }} as {{ name }},
    {% endfor %}
    {% for name in rare %}
    coalesce({{ name }}_values.standing, 0) as {{ name }},
    {% endfor %}
    {% if weighting == "survey" %}
    1 as n, adverse as c, weight as wn, weight * adverse as wc, cast(weight as double) * weight as ww
    {% else %}
    weight as n, weight * adverse as c
    {% endif %}
from {{ rows }} as counted
{% for name, (reading, values) in rare.items() %}
left join {{ values }} as {{ name }}_values on {{ name }}_values.spelling = {{ reading }}
{% endfor %}
