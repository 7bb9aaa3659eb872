{# Changes to a flattened table, with each column's position in the stored one.
   In: changes, fields. Out: step, row_id, place, old, new, reason. #}
select step, row_id,
    case place{% for field in fields %} when {{ field.position }} then {{ field.home }}{% endfor %} end as place,
    old, new, reason
from {{ changes }}
