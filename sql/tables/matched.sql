{# For an engine without UPDATE: the rows as update.sql would leave them, and which of them it changes.
   In: target, columns, changes, step, field, column. Out: the target's columns, and updated. #}
select
    {% for name in columns %}
    {{ "case when changes.row_id is null then target.%s else cast(changes.new as %s) end" % (name, field.sql_type) if name == column else "target." ~ name }} as {{ name }},
    {% endfor %}
    changes.row_id is not null as updated
from {{ target }} as target
left join (select * from {{ changes }} where step = {{ step }} and place = {{ field.position }}) as changes
    on target.row_id = changes.row_id and target.{{ column }} is not distinct from cast(changes.old as {{ field.sql_type }})
