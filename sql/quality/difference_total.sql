{# In: differences. Out: cells, and the rows that differ in several. #}
select cast(coalesce(sum(cells), 0) as bigint) as cells, count(*) filter (where cells > 1) as several from {{ differences }}
