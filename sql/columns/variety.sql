{# About how many values each column has among a few rows: a hint for batching, on which no result depends.
   In: rows, fields. Out: one row. #}
{% from "macros/reading.sql" import text %}
select {% for field in fields %}approx_count_distinct({{ text(field) }}) as v{{ field.position }}{{ ", " if not loop.last }}{% endfor %}

from (select {% for field in fields %}c{{ field.position }}{{ ", " if not loop.last }}{% endfor %} from {{ rows }} limit 1000) as few
