{# Given rules, counted again.
   In: named (group_id, the words w and x, k_ax, k_x, k_ab), rules, terms, constant (whether the betas are).
   Out: the columns of `rule` in macros/rule.sql, and any of `carried` from named. #}
{% from "macros/rule.sql" import rule %}
{% from "macros/words.sql" import same %}
{% set group = "0" if terms.background else "named.group_id" %}
select {{ rule(terms, "b", "x", "named" if constant else none) }}{% for column in carried %}, named.{{ column }}{% endfor %}

from {{ named }} as named
join {{ rules }} as b on b.group_id = {{ group }} and {{ same(terms.layout, "b.w", "named.w") }}
join {{ rules }} as x on x.group_id = {{ group }} and {{ same(terms.layout, "x.w", "named.x") }}
