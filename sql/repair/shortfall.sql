{# In: worst, grants. Out: one row: how many rows the worst rule lacks, and how many were granted. #}
select coalesce(max(shortfall), 0) as shortfall, (select cast(sum(amount) as bigint) from {{ grants }}) as granted
from {{ worst }}
