{# The changed cells, read back from the updated rows, in the source's order.
   In: edits. Out: row_id, place, old, new. #}
select row_id, place, old,
    case {% for field in edits.fields %} when place = {{ field.position }} then c{{ field.position }}{% endfor %} when true then new end as new
from {{ edits.changes }} join {{ edits.edited }} using (row_id)
order by row_id, place
