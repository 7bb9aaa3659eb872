{# One step of a repair. In: target, changes, step, field, column (the field's name in the target). #}

-- name: statement
-- Apply one step of the repair. A cell changes only if it still holds the old value.
{# In also: row (the column that finds a row). #}
update {{ target }} as target
set {{ column }} = cast(changes.new as {{ field.sql_type }})
from {{ changes }} as changes
where changes.step = {{ step }} and changes.place = {{ field.position }}
    and target.{{ row }} = changes.row_id
    and target.{{ column }} is not distinct from cast(changes.old as {{ field.sql_type }})

-- name: as_select
-- The rows as one step of the repair leaves them, on an engine without UPDATE.
{# In also: columns. Out: the target's columns, and updated. #}
with step_changes as (
    select * from {{ changes }} where step = {{ step }} and place = {{ field.position }}
)
select
    {% for name in columns %}
    {% if name == column %}
    case when changes.row_id is null then target.{{ name }} else cast(changes.new as {{ field.sql_type }}) end as {{ name }},
    {% else %}
    target.{{ name }} as {{ name }},
    {% endif %}
    {% endfor %}
    changes.row_id is not null as updated
from {{ target }} as target
left join step_changes as changes
    on target.row_id = changes.row_id and target.{{ column }} is not distinct from cast(changes.old as {{ field.sql_type }})
