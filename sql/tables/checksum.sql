{# A quick digest of a whole table, to compare two within one run.
   In: rows, fields. Out: one row. #}
select count(*) as records, sum(hash(row_id{% for field in fields %}, c{{ field.position }}{% endfor %})) as digest
from {{ rows }}
