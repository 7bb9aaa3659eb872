{# Given rules, counted again.
   In: named (group_id, the words w and x), rules, terms. Out: the columns of `rule` in discovery/rule.sql. #}
{% from "discovery/rule.sql" import rule %}
{% from "discovery/words.sql" import same %}
select {{ rule(terms, "b", "x") }}
from {{ named }} as named
join {{ rules }} as b on b.group_id = named.group_id and {{ same(terms.layout, "b.w", "named.w") }}
join {{ rules }} as x on x.group_id = named.group_id and {{ same(terms.layout, "x.w", "named.x") }}
