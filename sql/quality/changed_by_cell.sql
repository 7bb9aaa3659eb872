{# In: rows, changed (row_id). Out: group_bits, n: the changed rows in each. #}
select group_bits, count(*) as n
from ({% include "quality/changed_rows.sql" %}) as changed_rows
group by group_bits
