{# Updated rows that do not read back as they should, as when a trigger has stepped in.
   In: rows (the table itself), edits. Out: n. #}
select count(*) as n
from {{ edits.edited }} as edited left join {{ rows }} as stored on stored.row_id = edited.row_id
where {% for field in edits.fields %}stored.c{{ field.position }} is distinct from edited.c{{ field.position }} or {% endfor %}stored.row_id is null
