{# Apply changes to a table. A change is: step, row_id, place (a column's position), old, new, reason. #}

-- name: steps
-- List the UPDATE statements that the changes call for, in order.
{# In: changes. Out: step, place, cells. #}
select step, place, count(*) as cells from {{ changes }} group by step, place order by step, place

-- name: to_edit
-- Copy the cells that are about to change.
{# In: rows, changes, fields. Out: row_id, and the fields by position. #}
select source.row_id{% for field in fields %}, c{{ field.position }}{% endfor %}

from {{ rows }} as source semi join {{ changes }} as changes on changes.row_id = source.row_id

-- name: overlay
-- The whole table as it is after the UPDATE statements.
{# In: rows, fields, edited, changed (the fields of edited). Out: row_id, c0, c1, ... #}
select source.row_id
    {% for field in fields %}
    {% if field in changed %}
    , case when edited.row_id is null then source.c{{ field.position }} else edited.c{{ field.position }} end as c{{ field.position }}
    {% else %}
    , source.c{{ field.position }} as c{{ field.position }}
    {% endif %}
    {% endfor %}
from {{ rows }} as source left join {{ edited }} as edited on edited.row_id = source.row_id

-- name: changed_parts
-- Find the files that hold a change.
{# In: changes, bits. Out: part (a file's number). #}
select distinct row_id >> {{ bits }} as part from {{ changes }} order by part

-- name: by_rowid
-- Turn changes by row number into changes by DuckDB's rowid, which has gaps.
{# In: changes, table. Out: changes. #}
with stored as (
    select rowid as id, row_number() over (order by rowid) as row_id from {{ table }}
)
select step, stored.id as row_id, place, old, new, reason
from {{ changes }} join stored using (row_id)
