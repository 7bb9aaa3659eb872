{# The counts of the whole table and of each single item, for naive Bayes.
   In: counts, layout. Out: the words, n, c. #}
{% from "macros/counts.sql" import totals %}
{% from "macros/words.sql" import length, words %}
select {{ words(layout) }}{{ totals(("n", "c")) }}
from {{ counts }}
where {{ length(layout.all_masks) }} <= 1
group by {{ words(layout) }}
