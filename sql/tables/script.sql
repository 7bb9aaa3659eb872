{# The repair as a script that runs without dprevent. #}

-- name: changes
-- List the changes in the order of the script.
{# In: changes, rows, key. Out: step, reason, place, old, new, id. #}
select step, reason, place, old, new,
    {% if not key %}
    changes.row_id as id
    {% elif key.storage == "integer" %}
    source.c{{ key.position }} as id
    {% else %}
    cast(source.c{{ key.position }} as varchar) as id
    {% endif %}
from {{ changes }} as changes
{% if key %}
join {{ rows }} as source on source.row_id = changes.row_id
{% endif %}
order by step, reason, place, old, new, id

-- name: statement
-- Change these rows where they still hold the old value.
{# In: name, key, column, old, new, ids. #}
UPDATE {{ name }} SET {{ column | identifier }} = {{ new | literal }}
WHERE {{ column | identifier }} {% if old is none %}IS NULL{% else %}= {{ old | literal }}{% endif %} AND {{ key.stored_name | identifier if key else "rowid + 1" }} IN ({{ ids | literal }})
