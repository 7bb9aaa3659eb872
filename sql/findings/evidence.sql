{# What the HTML report draws on. #}
{% from "macros/item_bits.sql" import rule_name %}
{% from "macros/rules.sql" import affected %}

-- name: findings
-- Findings for the report's table, as numbers alone, those that affect most people first.
{# In: findings, words, standard, most. #}
select group_n, group_c, context_n, context_c,
    cast(round(100 * least(coalesce({{ standard.value }}, 1e6), 1e6)) as bigint) as hundredths,
    cast(round({{ affected(standard) }}) as bigint) as people,
    case when significant then 1 else 0 end as significant,
    {{ rule_name(words) }}
from {{ findings }}
where counted
order by {{ affected(standard) }} desc, premise_size, {{ rule_name(words) }}
limit {{ most }}

-- name: spread
-- How the measure is spread over some rules.
{# In: rules, standard. Out: thousandths (null if unbounded), n. #}
select floor(1000 * case when group_rate_c > 0 or {{ standard.falls | literal }} then {{ standard.value }} else 0 end + 1e-9) as thousandths,
    count(*) as n
from {{ rules }}
group by 1
