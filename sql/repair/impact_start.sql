{# The distinct profiles whose impact is wanted.
   In: profiles, layout. Out: the words, and one cell for all. #}
{% from "discovery/words.sql" import words %}
select distinct {{ words(layout) }}, 0 as cell from {{ profiles }}
