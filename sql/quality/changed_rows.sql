{# In: rows, changed (row_id). Out: the rows that changed, as they were. #}
select counted.* from {{ rows }} as counted semi join {{ changed }} as changed on changed.row_id = counted.row_id
