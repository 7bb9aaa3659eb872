-- A database table, with its columns named by position. Its text takes the database's collation,
-- since two others cannot be compared, and one that ignores case cannot be searched.
{# In: table, fields, key, collated (the fields with a collation of their own). Out: row_id, c0, c1, ... #}
select
    {% if key %}
    {{ key.stored_name | identifier }}{% if key in collated %} collate "default"{% endif %} as row_id
    {% else %}
    0 as row_id
    {% endif %}
    {% for field in fields %}
    , {{ field.stored_name | identifier }}{% if field in collated %} collate "default"{% endif %} as c{{ field.position }}
    {% endfor %}
from {{ table }}
