{# A digest of each column's values and their rows, whatever their encoding.
   Change logs store its result, so it must stay the same from release to release.
   In: rows, fields, bits. Out: part, place, records, digest. #}
{% set prime = 2147483647 %}
{% set mix = "((row_id & %d) %% 1000003 * 48271 %% 1000003 + 1)" % (2 ** bits - 1) %}
{% for field in fields %}
{% set c = "c%d" % field.position %}
{% set is_text = field.storage in ("text", "boolean", "other") %}
select part, {{ field.position }} as place, sum(records) as records, sum(mix * coalesce(
    {% if field.storage == "integer" %}
    cast(cast({{ c }} as hugeint) % {{ prime }} as bigint)
    {% elif field.sql_type == "TIMESTAMPTZ_NS" %}
    epoch_us(cast({{ c }} as timestamptz)) % {{ prime }}
    {% elif field.storage == "date" %}
    epoch_us({{ c }}) % {{ prime }}
    {% elif not is_text %}
    try_cast(cast({{ c }} as double) * 1e6 as bigint) % {{ prime }}
    {% else %}
    cast('0x' || left(md5(cast({{ "to_json(%s)" % c if field.sql_type.endswith(("]", ")")) else c }} as varchar)), 7) as bigint)
    {% endif %}
    , {{ prime }})) as digest
from (
    {% if is_text %}
    select row_id >> {{ bits }} as part, {{ c }}, count(*) as records, sum({{ mix }}) as mix from {{ rows }} group by 1, 2
    {% else %}
    select row_id >> {{ bits }} as part, {{ c }}, 1 as records, {{ mix }} as mix from {{ rows }}
    {% endif %}
) as mixed
group by part
{{ "union all" if not loop.last }}
{% endfor %}
order by part, place
