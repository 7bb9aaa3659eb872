{# A table with each field of its structs as a column.
   In: rows, fields (each with the position of its stored column, and its path). Out: row_id, c0, c1, ... #}
select stored.row_id
    {% for field in fields %}
    , stored.c{{ field.home }}{% for name in field.path[1:] %}.{{ name | identifier }}{% endfor %} as c{{ field.position }}
    {% endfor %}
from {{ rows }} as stored
