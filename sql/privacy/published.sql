{# In: placed, plan, labels. Out: row_id, class, and the plan's columns as c0, c1, ... #}
select row_id, placed.class
    {% for column in plan.columns %}
    {% set at = column.source.position %}
    , {{ "l%d.label%d" % (labels.index(column.labels), at) if column.labels else "placed.c%d" % at }} as c{{ loop.index0 }}
    {% endfor %}
from {{ placed }} as placed
{% for one in labels %}
join {{ one.rows }} as l{{ loop.index0 }} on l{{ loop.index0 }}.class = placed.class{{ loop.index0 }}
{% endfor %}
