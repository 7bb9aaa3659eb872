{# Changes by row number, turned into changes by DuckDB's rowid, which has gaps.
   In: changes, table. Out: the same columns as changes. #}
select step, stored.id as row_id, place, old, new, reason
from {{ changes }} join (
    select rowid as id, row_number() over (order by rowid) as row_id from {{ table }}
) as stored using (row_id)
