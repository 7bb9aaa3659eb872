{# In: rows, changed (row_id). Out: cell, n: the changed rows in each. #}
select cell, count(*) as n
from {{ rows }} as counted semi join {{ changed }} as changed on changed.row_id = counted.row_id
group by cell
