{# The rows that `minimal` may change, as units: rows that no rule can tell apart.
   In: profiles, layout. Out: the words, cell, n. #}
{% from "discovery/words.sql" import words %}
select {{ words(layout) }}, cell, c as n from {{ profiles }} where c > 0 and cell <> 0
