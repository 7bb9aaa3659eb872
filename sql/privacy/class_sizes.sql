{# In: classes (class, n), starts (where each band of sizes starts).
   Out: for each band in order: start, smallest (class), classes, n (rows). #}
select case {% for start in starts | reverse %}when size >= {{ start }} then {{ start }} {% endfor %}end as start,
    cast(min(size) as bigint) as smallest, count(*) as classes, cast(sum(size) as bigint) as n
from (select sum(n) as size from {{ classes }} group by class) as sizes
group by 1
order by 1
