{# The distinct contexts in a result of the sweep.
   In: counts, layout. Out: the words. #}
{% from "macros/words.sql" import words %}
select distinct {{ words(layout) }} from {{ counts }}
