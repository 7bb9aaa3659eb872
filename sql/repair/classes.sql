{# Units grouped by the working rules that cover them. These are the linear program's variables.
   In: units (from signed.sql), signatures. Out: class_id (from 0), n, cell, the signatures. #}
{% set key = (["cell"] + signatures) | join(", ") %}
select row_number() over (order by {{ key }}) - 1 as class_id, cast(sum(n) as bigint) as n, {{ key }}
from {{ units }}
group by {{ key }}
