{# In: rows, sheet (the same rows, with their class). Out: row_id, class, c0, c1, ... #}
select row_id, sheet.class, columns('^c[0-9]+$')
from (select row_id, class from {{ sheet }}) as sheet
join {{ rows }} as own using (row_id)
