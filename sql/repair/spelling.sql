{# The commonest value that meets a Match, as the table writes it.
   In: rows, match, columns. Out: one row: raw, number. #}
{% from "macros/reading.sql" import holds, row_text %}
{% set column = columns[match.column] %}
select {{ row_text(column) }} as raw, {{ "min(number_%d)" % column.field.position if column.format else "cast(null as double)" }} as number
from {{ rows }}
where {{ holds(match, columns) }}
group by 1
order by count(*) desc, 2, 1
limit 1
