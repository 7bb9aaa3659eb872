{# A digest of some columns that the order of the rows does not move.
   The store keeps its result, so it must stay the same from release to release.
   In: rows, fields. Out: one row. #}
{% from "macros/reading.sql" import text %}
select count(*) as records,
    cast(sum(cast('0x' || left(md5(concat_ws(':'{% for field in fields %}, length(coalesce({{ text(field) }}, '')), coalesce({{ text(field) }}, ''){% endfor %})), 15) as bigint)) as varchar) as digest
from {{ rows }}
