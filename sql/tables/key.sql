{# Whether a column can identify rows.
   In: rows, key. Out: empty and repeated, both numbers of rows. #}
{% set column = "c%d" % key.position %}
select count(*) - count({{ column }}) as "empty", count({{ column }}) - count(distinct {{ column }}) as repeated
from {{ rows }}
