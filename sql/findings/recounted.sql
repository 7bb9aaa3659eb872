-- Some named rules, as other counts judge them.
{# In: named (group_id, context, premise and betas), rules, words, standard, constant (whether the betas are),
       of_everyone (whether the rules tell no groups apart), carried (columns of named to keep).
   Out: the columns of `rule` in macros/rules.sql, and those. #}
{% from "macros/item_bits.sql" import same %}
{% from "macros/rules.sql" import rule, rule_with_betas %}
select
    {% if constant %}
    {{ rule_with_betas(standard, words, "context", "premise", "named") }}
    {% else %}
    {{ rule(standard, words, "context", "premise") }}
    {% endif %}
    {% for column in carried %}
    , named.{{ column }}
    {% endfor %}
from {{ named }} as named
join {{ rules }} as context
    on context.group_id = {{ "0" if of_everyone else "named.group_id" }} and {{ same(words, "context.context", "named.context") }}
join {{ rules }} as premise
    on premise.group_id = {{ "0" if of_everyone else "named.group_id" }} and {{ same(words, "premise.context", "named.premise") }}
