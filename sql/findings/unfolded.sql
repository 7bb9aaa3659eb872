{# The findings that no leader accounts for, those that affect most people first.
   In: findings, leaders, terms, most. Out: kind, the rule's name, gap. #}
{% from "macros/folding.sql" import accounts_for, gap %}
{% from "macros/rule.sql" import affected %}
{% from "macros/words.sql" import rule_name %}
select kind, {{ rule_name(terms.layout) }}, {{ gap(terms) }} as gap
from {{ findings }}
where counted{% for leader in leaders %} and not {{ accounts_for(leader, terms) }}{% endfor %}

order by {{ affected(terms) }} desc, premise_size, kind, size, {{ rule_name(terms.layout) }}
limit {{ most }}
