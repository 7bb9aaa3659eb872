{# Grants as profiles of the change in the counts.
   In: grants, layout. Out: the words, cell, n, c. #}
{% from "discovery/words.sql" import words %}
select {{ words(layout) }}, cell, cast(0 as bigint) as n, -amount as c from {{ grants }}
