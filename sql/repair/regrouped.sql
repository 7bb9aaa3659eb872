{# Profiles, or changes to them, added up. In: relations, layout. Out: the words, cell, n, c. #}
{% from "discovery/counts.sql" import totals %}
{% from "discovery/words.sql" import words %}
select *
from (
    select {{ words(layout) }}, cell{{ totals(("n", "c")) }}
    from ({% include "engines/together.sql" %}) as together
    group by {{ words(layout) }}, cell
) as added
where n <> 0 or c <> 0
