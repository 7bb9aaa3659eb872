{# The rows of a reshaped table with their stored columns, structs and all, and then the columns that it added.
   In: made, stored, kept (fields of stored), added (fields of made). Out: row_id, c0, c1, ... #}
select made.row_id
    {% for field in kept %}
    , stored.c{{ field.position }} as c{{ loop.index0 }}
    {% endfor %}
    {% for field in added %}
    , made.c{{ field.position }} as c{{ kept | length + loop.index0 }}
    {% endfor %}
from {{ made }} as made join {{ stored }} as stored on stored.row_id = made.row_id
