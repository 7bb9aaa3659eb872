{# A background's one-hot table, with its weight as the count.
   In: profiles, layout, count. Out: the words, group_bits, n. #}
{% from "macros/words.sql" import words %}
select {{ words(layout) }}, group_bits, {{ count }} as n from {{ profiles }}
