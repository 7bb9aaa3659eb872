{# A table under its own column names, in its own order.
   In: table, types (for each field a type to cast it to, or none). #}
select
    {% for field in table.fields %}
    {% set c = "c%d" % field.position %}
    {{ "cast(%s as %s)" % (c, types[loop.index0]) if types[loop.index0] else c }} as {{ field.title | identifier }}{{ "," if not loop.last }}
    {% endfor %}
from {{ table.rows }} as source
{{ "order by source.row_id" if table.ordered }}
