{# In: changes. Out: the cells changed for each step and reason. #}
select step, reason, count(*) as cells from {{ changes }} group by step, reason
