-- A database table, with its columns named by position.
{# In: table, fields, key, order (how rows without a key are numbered: "rowid", "any" or not at all).
   Out: row_id, c0, c1, ... #}
select
    {% if key %}
    {{ key.stored_name | identifier }} as row_id
    {% elif order %}
    row_number() over ({{ "order by rowid" if order == "rowid" }}) as row_id
    {% else %}
    0 as row_id
    {% endif %}
    {% for field in fields %}
    , {{ field.path | identifier }} as c{{ field.position }}
    {% endfor %}
from {{ table }}
