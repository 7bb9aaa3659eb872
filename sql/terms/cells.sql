{# The combinations of protected conditions that occur.
   In: rows, roles, most. Out: group_bits, records, and its counts. #}
{% from "macros/counts.sql" import count_rows %}
select group_bits, count(*) as records, {{ count_rows(roles.weighting) }}
from {{ rows }}
group by group_bits
limit {{ most }}
