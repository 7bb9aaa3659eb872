{# In: differences. Out: cells. #}
select cast(coalesce(sum(cells), 0) as bigint) as cells from {{ differences }}
