{# In: kept, counted, layout. Out: as sweep_tally.sql. #}
{% from "discovery/words.sql" import words %}
select {{ words(layout) }}, cell, n, c from {{ kept }} join {{ counted }} using (candidate)
