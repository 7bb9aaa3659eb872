{# Cells that span lines. A stray quote makes such a cell out of whole rows, and then it holds just
   as many delimiters as those rows would.
   In: loaded, fields, delimiter. Out: cells, like_rows, and the first record that has one. #}
{% set whole_row = "concat(" ~ fields | map(attribute="position") | map("string") | map("replace", "", "c", 1) | join(", ") ~ ")" %}
with broken as (
    select rowid + 1 as record, {{ whole_row }} as contents
    from {{ loaded }}
    where {% for field in fields %}contains(c{{ field.position }}, chr(10)){{ " or " if not loop.last }}{% endfor %}

)
select count(*) as cells, min(record) as record,
    count(*) filter (
        where length(contents) - length(replace(contents, {{ delimiter | literal }}, ''))
            = {{ fields | length - 1 }} * (length(contents) - length(replace(contents, chr(10), '')))
    ) as like_rows
from broken
