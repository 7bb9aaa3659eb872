-- A digest of each column's values and their rows, whatever their encoding.
-- Change logs store its result, so it must stay the same from release to release.
{# In: rows, fields, nested (the fields of lists, maps and structs), bits. Out: part, place, records, digest. #}
{% set prime = 2147483647 %}
with placed as not materialized (
    -- Each record number gives a factor, so that values which swap rows change the digest.
    select *, row_id >> {{ bits }} as part,
        (row_id & {{ 2 ** bits - 1 }}) % 1000003 * 48271 % 1000003 + 1 as row_factor
    from {{ rows }}
)
{% for field in fields %}
{% set by_text = field.storage in ("text", "boolean", "other") %}
select part, {{ field.position }} as place, sum(records) as records, sum(row_factor * coalesce(
    {% if field.storage == "integer" %}
    cast(cast(cell as hugeint) % {{ prime }} as bigint)
    {% elif field.sql_type == "TIMESTAMPTZ_NS" %}
    epoch_us(cast(cell as timestamptz)) % {{ prime }}
    {% elif field.storage == "date" %}
    epoch_us(cell) % {{ prime }}
    {% elif not by_text %}
    try_cast(cast(cell as double) * 1e6 as bigint) % {{ prime }}
    {% else %}
    cast('0x' || left(md5(cast({{ "to_json(cell)" if field in nested else "cell" }} as varchar)), 7) as bigint)
    {% endif %}
    , {{ prime }})) as digest
from (
    {% if by_text %}
    -- Each distinct text is hashed only once.
    select part, c{{ field.position }} as cell, count(*) as records, sum(row_factor) as row_factor from placed group by 1, 2
    {% else %}
    select part, c{{ field.position }} as cell, 1 as records, row_factor from placed
    {% endif %}
) as cells
group by part
{{ "union all" if not loop.last }}
{% endfor %}
order by part, place
