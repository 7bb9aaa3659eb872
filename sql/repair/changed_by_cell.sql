{# In: rows, changed (row_id). Out: cell, n: the changed rows in each. #}
select cell, count(*) as n
from ({% include "repair/changed_rows.sql" %}) as changed_rows
group by cell
