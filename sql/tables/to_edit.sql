{# A copy of the cells that are about to change.
   In: rows, changes, fields. Out: row_id, and the fields by position. #}
select source.row_id{% for field in fields %}, c{{ field.position }}{% endfor %}

from {{ rows }} as source semi join {{ changes }} as changes on changes.row_id = source.row_id
