{# A background's one-hot table, with its weight as the count.
   In: profiles, layout, count. Out: the words, cell, n. #}
{% from "discovery/words.sql" import words %}
select {{ words(layout) }}, cell, {{ count }} as n from {{ profiles }}
