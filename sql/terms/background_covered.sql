{# The rows that have a key, and only keys that the background knows.
   In: rows, roles, columns (the keys), unmatched (or none). Out: n. #}
{% from "macros/counts.sql" import count_rows %}
{% from "macros/reading.sql" import filled, row_text %}
select {{ count_rows(roles.weighting) }}
from {{ rows }}
where (false{% for column in columns %} or {{ filled(column) }}{% endfor %})
    {% for column in columns if unmatched %}
    {% set at = column.field.position %}
    and not exists (select 1 from {{ unmatched }} where place = {{ at }} and raw = {{ row_text(column) }})
    {% if column.format %}
    and not exists (select 1 from {{ unmatched }} where place = {{ at }} and number = number_{{ at }})
    {% endif %}
    {% endfor %}
