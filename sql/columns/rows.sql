{# The rows that count as decisions.
   In: source (row_id, c0, c1, ...), roles.
   Out: the source's columns; x<i>, column i as a number, or else t<i>, as text
        (never both, since PostgreSQL allows a query 1,664 columns);
        group_bits, with one bit for each protected condition that the row meets;
        adverse (0 or 1); weight. #}
{% from "macros/reading.sql" import text, cell_number, holds, any_holds, filled %}
{% set columns = roles.columns %}
with readable as (
    select *
        {% for column in columns.values() %}
        {% if column.format %}
        , {{ cell_number(column) }} as x{{ column.field.position }}
        {% else %}
        , {{ text(column.field) }} as t{{ column.field.position }}
        {% endif %}
        {% endfor %}
    from {{ source }}
)
select *,
    cast(0
        {% for match in roles.protected %}
        + case when {{ holds(match, columns) }} then cast({{ 2 ** loop.index0 }} as bigint) else 0 end
        {% endfor %}
        {% for name, bit in roles.barring_bits.items() %}
        {% set references = roles.references_in(name) %}
        + case when {{ any_holds(references, columns) if references else filled(columns[name]) }} then 0 else {{ bit }} end
        {% endfor %}
    as bigint) as group_bits,
    case when {{ any_holds(roles.adverse, columns) }} then 1 else 0 end as adverse,
    {% if roles.weight %}
    cast(round(x{{ columns[roles.weight].field.position }} * {{ roles.survey_scale or 1 }}) as bigint) as weight
    {% else %}
    1 as weight
    {% endif %}
from readable
{% if roles.adverse %}
where {{ any_holds(roles.decided, columns) if roles.needs_number else filled(roles.decision) }}
    {% if roles.exclude %}
    and not coalesce({{ any_holds(roles.exclude, columns) }}, false)
    {% endif %}
{% endif %}
