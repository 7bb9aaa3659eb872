{# A row of bare separators is no row of the table, though it keeps its record number.
   In: loaded, fields. #}
delete from {{ loaded }}
where {% for field in fields %}coalesce(c{{ field.position }}, '') in ('', ' '){{ " and " if not loop.last }}{% endfor %}
