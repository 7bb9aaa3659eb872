{# The combinations of protected conditions that occur.
   In: rows, roles, most. Out: cell, records, and its counts. #}
{% from "discovery/counts.sql" import count_rows %}
select cell, count(*) as records, {{ count_rows(roles) }}
from {{ rows }}
group by cell
limit {{ most }}
