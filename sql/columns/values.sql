{# The distinct values of some columns, with their counts. The columns of a batch share one scan.
   In: rows (rows.sql, or the bare source where roles is none), batches (of fields), roles.
   Out: place (the column's position), raw (text) or stored (a typed number or date), group_bits, records, n, c. #}
{% from "macros/reading.sql" import text, number, finite %}
{% from "macros/counts.sql" import count_rows, totals %}
{% from "macros/words.sql" import first %}
with
{% for batch in batches %}
batch{{ loop.index }} as {{ "materialized" if batch | length > 1 }} (
    select {% for field in batch %}{{ text(field) if field.storage == "other" else "c%d" % field.position }} as c{{ field.position }}, {% endfor %}
    {% if roles %}
        group_bits, count(*) as records, {{ count_rows(roles.weighting) }}
    {% else %}
        cast(0 as bigint) as group_bits, count(*) as records, count(*) as n, 0 as c
    {% endif %}
    from {{ rows }}
    group by {{ first(batch | length + (1 if roles else 0)) }}
){{ "," if not loop.last }}
{% endfor %}
{% for batch in batches %}
{% set name, is_first = "batch%d" % loop.index, loop.first %}
{% for field in batch %}
{% set column = "c%d" % field.position %}
{{ "union all" if not (is_first and loop.first) }}
select {{ field.position }} as place,
    {% if field.storage in ("integer", "number", "date") %}
    cast(null as varchar) as raw,
    {{ finite(number(column, "date" if field.storage == "date" else "native")) }} as stored,
    {% else %}
    {{ text(field) }} as raw,
    cast(null as double) as stored,
    {% endif %}
    {% if batch | length > 1 %}
    group_bits{{ totals(("records", "n", "c")) }} from {{ name }} group by {{ column }}, group_bits
    {% else %}
    group_bits, records, n, c from {{ name }}
    {% endif %}
{% endfor %}
{% endfor %}
