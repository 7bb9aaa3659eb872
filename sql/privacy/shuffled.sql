{# Deal each group of columns anew within each bucket. A group's order depends on the key and on
   its own cells alone, so even the key would not tell which of them once shared a row.
   In: rows (published.sql), plan, keys, carrier (a source field, or none).
   Out: row_id (that of the carrier's cell), class, c0, c1, ..., and the bucket's number. #}
{% from "privacy/cells.sql" import joined %}
{% set lead = (plan.columns | selectattr("source", "eq", carrier) | map(attribute="group") | list + plan.groups) | first %}
with buckets as (
    select class, row_number() over (order by md5(shuffle || cast(class as varchar)), class) as bucket
    from (select distinct class from {{ plan.classes.members }}) as classes cross join {{ keys }} as secret
)
{% for group in plan.groups %}
{% set cells, texts = [], [] %}
{% for column in plan.columns %}
{% if column.group == group %}{% set _ = cells.append("c%d" % loop.index0) %}{% endif %}
{% if column.group == group and column.source != carrier %}{% set _ = texts.append("cast(c%d as varchar)" % loop.index0) %}{% endif %}
{% endfor %}
, group{{ group }} as (
    select row_id, class, {{ cells | join(", ") }},
        row_number() over (partition by class order by md5(concat_ws(':', shuffle, {{ group }}, class, occurrence, content))) as seat
    from (
        select *, row_number() over (partition by class, content order by row_id) as occurrence
        from (select row_id, class, {{ cells | join(", ") }}, {{ joined(texts) }} as content from {{ rows }}) as own
    ) as counted
    cross join {{ keys }} as secret
)
{% endfor %}
select group{{ lead }}.row_id, class, {% for _ in plan.columns %}c{{ loop.index0 }}, {% endfor %}bucket as c{{ plan.columns | length }}
from group{{ lead }}
{% for group in plan.groups if group != lead %}
join group{{ group }} using (class, seat)
{% endfor %}
join buckets using (class)
