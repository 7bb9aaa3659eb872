-- The rows that count as decisions, each with its groups, its decision and its weight.
{# In: source (row_id, c0, c1, ...), and the expressions that dprevent/columns/rows.py builds.
   Out: the source's columns; number_3 (column 3 as a number) or else text_3, but never both, since
        PostgreSQL allows a query 1,664 columns; group_bits; adverse (0 or 1); weight. #}
with readable as (
    select *
        {% for name, reading in readings %}
        , {{ reading }} as {{ name }}
        {% endfor %}
    from {{ source }}
)
select *,
    -- A low bit for each protected condition that the row meets, and a high bit for each column
    -- that bars it from being a control row: its value is unknown, or is not the reference.
    cast(0
        {% for bit, test in is_protected.items() %}
        + case when {{ test }} then cast({{ bit }} as bigint) else 0 end
        {% endfor %}
        {% for bit, test in may_be_control.items() %}
        + case when {{ test }} then 0 else {{ bit }} end
        {% endfor %}
    as bigint) as group_bits,
    case when {{ is_adverse }} then 1 else 0 end as adverse,
    {% if weight %}
    cast(round({{ weight }} * {{ weight_scale }}) as bigint) as weight
    {% else %}
    1 as weight
    {% endif %}
from readable
{% if is_decided %}
where {{ is_decided }}
    {% if is_known %}
    and {{ is_known }}
    {% endif %}
    {% if merited is not none %}
    and {{ "not" if not merited }} coalesce({{ is_merited }}, false)
    {% endif %}
    {% if is_excluded %}
    and not coalesce({{ is_excluded }}, false)
    {% endif %}
{% endif %}
