{# The one-hot table, with equal rows folded into one profile.
   In: rows, roles, layout. Out: the words, cell, and the counts. #}
{% from "discovery/counts.sql" import count_rows %}
{% from "discovery/words.sql" import encoded, words %}
select {{ words(layout) }}, cell, {{ count_rows(roles) }}
from (
    select {{ encoded(layout, roles.columns) }}, cell, adverse, weight
    from {{ rows }}
) as one_hot
group by {{ words(layout) }}, cell
