{# The fields of structs as columns, and back. A field's `home` is the position of its stored column. #}

-- name: members
-- List the fields of one struct, which may lie within others.
{# In: rows, field. Out: a column for each. #}
select members.*
from (
    select stored.c{{ field.home }}{% for name in field.path[1:] %}.{{ name | identifier }}{% endfor %} as members
    from {{ rows }} as stored
) as one_struct

-- name: flattened
-- A table with each field of its structs as a column.
{# In: rows, fields. Out: row_id, c0, c1, ... #}
select stored.row_id
    {% for field in fields %}
    , stored.c{{ field.home }}{% for name in field.path[1:] %}.{{ name | identifier }}{% endfor %} as c{{ field.position }}
    {% endfor %}
from {{ rows }} as stored

-- name: stored_changes
-- Turn changes to a flattened table into changes to the stored one.
{# In: changes, fields. Out: step, row_id, place, old, new, reason. #}
select step, row_id,
    case place{% for field in fields %} when {{ field.position }} then {{ field.home }}{% endfor %} end as place,
    old, new, reason
from {{ changes }}

-- name: unflattened
-- The rows of a reshaped table with their stored columns, and then the columns that it added.
{# In: made, stored, kept (fields of stored), added (fields of made). Out: row_id, c0, c1, ... #}
select made.row_id
    {% for field in kept %}
    , stored.c{{ field.position }} as c{{ loop.index0 }}
    {% endfor %}
    {% for field in added %}
    , made.c{{ field.position }} as c{{ kept | length + loop.index0 }}
    {% endfor %}
from {{ made }} as made join {{ stored }} as stored on stored.row_id = made.row_id
