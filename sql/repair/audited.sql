{# The contexts of an audit, each of weight 1.
   In: counts, layout. Out: the words, weight. #}
{% from "macros/words.sql" import words %}
select distinct {{ words(layout) }}, 1 as weight from {{ counts }}
