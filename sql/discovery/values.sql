{# The distinct values of some columns, with their counts.
   In: rows (rows.sql, or the bare source where roles is none), fields, roles.
   Out: place (the column's position), raw (text) or stored (a typed number or date), cell, records, n, c. #}
{% from "discovery/reading.sql" import text, number, finite %}
{% from "discovery/counts.sql" import count_rows %}
{% for field in fields %}
{% set column = "c%d" % field.position %}
{% set value = text(field) if field.storage == "other" else column %}
select {{ field.position }} as place,
    {% if field.storage in ("integer", "number", "date") %}
    cast(null as varchar) as raw,
    {{ finite(number(column, "date" if field.storage == "date" else "native")) }} as stored,
    {% else %}
    {{ text(field) }} as raw,
    cast(null as double) as stored,
    {% endif %}
    {% if roles %}
    cell, count(*) as records, {{ count_rows(roles) }}
from {{ rows }}
group by {{ value }}, cell
    {% else %}
    cast(0 as bigint) as cell, count(*) as records, count(*) as n, 0 as c
from {{ rows }}
group by {{ value }}
    {% endif %}
{{ "union all" if not loop.last }}
{% endfor %}
