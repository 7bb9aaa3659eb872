{# Profiles, or changes to them, added up. In: relations, layout. Out: the words, group_bits, n, c. #}
{% from "macros/counts.sql" import totals %}
{% from "macros/words.sql" import words %}
select *
from (
    select {{ words(layout) }}, group_bits{{ totals(("n", "c")) }}
    from ({% include "engines/together.sql" %}) as together
    group by {{ words(layout) }}, group_bits
) as added
where n <> 0 or c <> 0
