{# Grants as profiles of the change in the counts.
   In: grants, layout. Out: the words, group_bits, n, c. #}
{% from "macros/words.sql" import words %}
select {{ words(layout) }}, group_bits, cast(0 as bigint) as n, -amount as c from {{ grants }}
