{# The cells that are spliced into a delimited file. #}

-- name: changed_cells
-- Read the changed cells back from the updated rows, in the source's order.
{# In: changes, edited, fields. Out: row_id, place, old, new. #}
select row_id, place, old,
    case {% for field in fields %} when place = {{ field.position }} then c{{ field.position }}{% endfor %} when true then new end as new
from {{ changes }} join {{ edited }} using (row_id)
order by row_id, place

-- name: old_text
-- The fields that a splice replaced, exactly as they were written.
{# In: path. Out: row_id, place, old_text. #}
select *
from read_csv(
    {{ path | literal }},
    columns = {'row_id': 'BIGINT', 'place': 'INTEGER', 'old_text': 'VARCHAR'},
    delim = ',', quote = '"', escape = '"', header = false, auto_detect = false, hive_partitioning = false
)

-- name: restored_cells
-- The cells to put back, in the source's order.
{# In: changes (tables/log.reversed). Out: row_id, place, old (the value that is there), new_text. #}
select row_id, place, old, new_text from {{ changes }} order by row_id, place
