{# Findings for the report's table, as numbers alone, those that affect most people first.
   In: findings, terms, most. #}
{% from "macros/rule.sql" import affected, value %}
{% from "macros/words.sql" import rule_name %}
select group_n, group_c, context_n, context_c,
    cast(round(100 * least(coalesce({{ value(terms) }}, 1e6), 1e6)) as bigint) as hundredths,
    cast(round({{ affected(terms) }}) as bigint) as people,
    case when significant then 1 else 0 end as significant,
    {{ rule_name(terms.layout) }}
from {{ findings }}
where counted
order by {{ affected(terms) }} desc, premise_size, {{ rule_name(terms.layout) }}
limit {{ most }}
