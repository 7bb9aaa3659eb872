{# The rows of each UPDATE statement of a script.
   In: table, edits, key, size. Out: place, old, new, reason, and rows, as a list of literals. #}
with keyed as (
    select changes.*, {{ "source.c%d" % key.position if key else "changes.row_id" }} as id
    from {{ edits.changes }} as changes
    {% if key %}
    join {{ table.rows }} as source on source.row_id = changes.row_id
    {% endif %}
),
numbered as (
    select *, (row_number() over (partition by step, reason, place, old, new order by id) - 1) // {{ size }} as batch
    from keyed
)
select place, old, new, reason,
    {% if not key or key.storage == "integer" %}
    string_agg(cast(id as varchar), ', ' order by id) as "rows"
    {% else %}
    string_agg('''' || replace(cast(id as varchar), '''', '''''') || '''', ', ' order by id) as "rows"
    {% endif %}
from numbered
group by step, reason, place, old, new, batch
order by step, reason, place, old, new, batch
