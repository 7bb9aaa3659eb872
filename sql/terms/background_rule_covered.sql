{# The rows that lie in the premise of some given rule. In: profiles, rules, layout. Out: n. #}
{% from "macros/words.sql" import subset, words %}
select cast(coalesce(sum(n), 0) as bigint) as n
from {{ profiles }} as profiles
semi join (select distinct {{ words(layout, "x") }} from {{ rules }}) as premises on {{ subset(layout, "premises.x", "profiles.w") }}
