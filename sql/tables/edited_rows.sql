{# In: edits. Out: the updated rows, in the source's order. #}
select * from {{ edits.edited }} order by row_id
