{# In: changes, bits. Out: the numbers of the files that hold a change. #}
select distinct row_id >> {{ bits }} as part from {{ changes }} order by part
