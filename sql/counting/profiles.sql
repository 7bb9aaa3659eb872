{# The one-hot table, with equal rows folded into one profile.
   In: rows, roles, layout. Out: the words, group_bits, and the counts. #}
{% from "macros/counts.sql" import count_rows %}
{% from "macros/words.sql" import encoded, words %}
select {{ words(layout) }}, group_bits, {{ count_rows(roles.weighting) }}
from (
    select {{ encoded(layout, roles.columns) }}, group_bits, adverse, weight
    from {{ rows }}
) as one_hot
group by {{ words(layout) }}, group_bits
