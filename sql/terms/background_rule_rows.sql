{# A file of known rules, as text. In: table, fields, most. #}
{% from "macros/reading.sql" import text %}
select row_id{% for name, field in fields.items() %}, coalesce({{ text(field) }}, '') as {{ name | identifier }}{% endfor %}

from {{ table.rows }}
order by row_id
limit {{ most }}
