{# A table whose durations are numbers, or for delimited text numbers with their unit.
   In: table, units (by position), as_text. Out: row_id, c0, c1, ... #}
select row_id
    {% for field in table.fields %}
    {% if field.position not in units %}
    , c{{ field.position }}
    {% elif field.sql_type == "INTERVAL" %}
    , {% if as_text %}c{{ field.position }}{% else %}epoch_us(c{{ field.position }}){% endif %} as c{{ field.position }}
    {% else %}
    , c{{ field.position }}{% if as_text %} || ' ' || {{ units[field.position] | literal }}{% endif %} as c{{ field.position }}
    {% endif %}
    {% endfor %}
from {{ table.rows }}
