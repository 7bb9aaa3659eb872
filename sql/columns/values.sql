-- The distinct values of some columns, with their counts. The columns of a batch share one scan.
{# In: rows (rows.sql, or the bare source where weighting is not given), weighting, batches (of _Scanned).
   Out: place (the column's position), raw (its text) or stored (a typed number or date), group_bits,
        records (without weights), n (rows), c (adverse rows). #}
{% from "macros/counts.sql" import count_rows %}
with
{% for batch in batches %}
batch_{{ loop.index }} as {{ "materialized" if batch | length > 1 }} (
    select {% for column in batch %}{{ column.cell }} as c{{ column.place }}, {% endfor %}

        {% if weighting %}
        group_bits, count(*) as records, {{ count_rows(weighting) }}
        {% else %}
        cast(0 as bigint) as group_bits, count(*) as records, count(*) as n, 0 as c
        {% endif %}
    from {{ rows }}
    group by {{ range(1, batch | length + 1) | join(", ") }}{{ ", group_bits" if weighting }}
){{ "," if not loop.last }}
{% endfor %}
{% for batch in batches %}
{% set batch_number = loop.index %}
{% for column in batch %}
select {{ column.place }} as place, {{ column.raw }} as raw, {{ column.stored }} as stored, group_bits,
    {% if batch | length > 1 %}
    cast(sum(records) as bigint) as records, cast(sum(n) as bigint) as n, cast(sum(c) as bigint) as c
from batch_{{ batch_number }}
group by c{{ column.place }}, group_bits
    {% else %}
    records, n, c
from batch_{{ batch_number }}
    {% endif %}
{{ "union all" if not loop.last }}
{% endfor %}
{{ "union all" if not loop.last }}
{% endfor %}
