{# One step of a repair. A cell changes only if it still holds the old value.
   In: target, row (the column that finds a row), changes, step, field, column. #}
update {{ target }} as target
set {{ column }} = cast(changes.new as {{ field.sql_type }})
from {{ changes }} as changes
where changes.step = {{ step }} and changes.place = {{ field.position }}
    and target.{{ row }} = changes.row_id
    and target.{{ column }} is not distinct from cast(changes.old as {{ field.sql_type }})
