{# Census shares as counts: each row once for each group, and once for everybody else.
   In: rows, table, shares (fields), weight (a field). Out: the table's columns, then the group and its count. #}
{% set total = shares | map(attribute="position") | map("string") | join(" + number_") %}
{% for share in shares + [none] %}
select row_id{% for field in table.fields %}, c{{ field.position }}{% endfor %},
    {{ (share.name if share else none) | literal }} || '' as c{{ table.fields | length }},
    number_{{ weight.position }} * {{ "number_%d" % share.position if share else "greatest(0, 1 - (number_%s))" % total }} as c{{ table.fields | length + 1 }}
from {{ rows }}
where number_{{ total }} is not null
{{ "union all" if not loop.last }}
{% endfor %}
