{# A table's rows on their way in and out. #}

-- name: numbered
-- Number the records of a table that was just loaded.
{# In: loaded. Out: row_id (the record number), c0, c1, ... #}
select rowid + 1 as row_id, * from {{ loaded }}

-- name: in_order
-- Some columns of a table, in the source's order.
{# In: rows, fields. Out: row_id, the fields by position. #}
select row_id{% for field in fields %}, c{{ field.position }}{% endfor %} from {{ rows }} order by row_id

-- name: named
-- A table under its own column names.
{# In: rows, fields, types (by position, for the fields to cast), ordered. Out: the fields by title. #}
select
    {% for field in fields %}
    {% if field.position in types %}
    cast(c{{ field.position }} as {{ types[field.position] }}) as {{ field.title | identifier }}{{ "," if not loop.last }}
    {% else %}
    c{{ field.position }} as {{ field.title | identifier }}{{ "," if not loop.last }}
    {% endif %}
    {% endfor %}
from {{ rows }} as source
{{ "order by source.row_id" if ordered }}
