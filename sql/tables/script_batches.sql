{# The changes in the order of a script.
   In: table, edits, key. Out: step, reason, place, old, new, id. #}
select step, reason, place, old, new,
    {% if not key %}
    changes.row_id as id
    {% else %}
    {{ "source.c%d" % key.position if key.storage == "integer" else "cast(source.c%d as varchar)" % key.position }} as id
    {% endif %}
from {{ edits.changes }} as changes
{% if key %}
join {{ table.rows }} as source on source.row_id = changes.row_id
{% endif %}
order by step, reason, place, old, new, id
