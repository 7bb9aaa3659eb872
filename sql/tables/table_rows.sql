{# A database table, by position.
   In: table, fields, key, rowid (whether the table has one). Out: row_id, c0, c1, ... #}
select
    {% if key %}
    {{ key.stored_name | identifier }} as row_id
    {% else %}
    row_number() over ({{ "order by rowid" if rowid }}) as row_id
    {% endif %}
    {% for field in fields %}
    , {{ field.stored_name | identifier }} as c{{ field.position }}
    {% endfor %}
from {{ table }}
