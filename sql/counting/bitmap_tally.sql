{# In: kept, counted, layout. Out: as sweep_tally.sql. #}
{% from "macros/words.sql" import words %}
select {{ words(layout) }}, group_bits, n, c from {{ kept }} join {{ counted }} using (candidate)
