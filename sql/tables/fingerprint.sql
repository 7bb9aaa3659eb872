{# A digest of each column's values and their rows, whatever their encoding.
   Change logs store its result, so it must stay the same from release to release.
   In: rows, fields, bits. Out: part, records, and one sum per column. #}
{% set prime = 2147483647 %}
select row_id >> {{ bits }} as part, count(*) as records
    {% for field in fields %}
    {% set c = "c%d" % field.position %}
    , sum(mix * coalesce(
        {% if field.storage == "integer" %}
        cast(cast({{ c }} as hugeint) % {{ prime }} as bigint)
        {% elif field.storage == "date" %}
        epoch_us({{ c }}) % {{ prime }}
        {% elif field.storage in ("number", "single") %}
        try_cast(cast({{ c }} as double) * 1e6 as bigint) % {{ prime }}
        {% else %}
        cast(md5_number({{ "cast(to_json(%s) as varchar)" % c if field.storage == "other" and not field.sql_type.endswith("BLOB") else "cast(%s as varchar)" % c }}) % {{ prime }} as bigint)
        {% endif %}
    , {{ prime }})) as sum{{ field.position }}
    {% endfor %}
from (
    select *, (row_id & {{ 2 ** bits - 1 }}) % 1000003 * 48271 % 1000003 + 1 as mix from {{ rows }}
) as mixed
group by 1
