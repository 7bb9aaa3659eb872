{# Findings as users read them, those that affect most people first.
   In: findings, terms, most (for leaders.sql; or none for all, with those that are explained). Out: the documented columns. #}
{% from "macros/intervals.sql" import corrected, interval %}
{% from "macros/rule.sql" import affected, value %}
{% from "macros/words.sql" import group_label, spelled %}
{% set layout = terms.layout %}
{% set explained = terms.settings.explained_by %}
select kind,
    {{ group_label(terms) }} as "group",
    {{ spelled(layout, "w") }} as context,
    {{ spelled(layout, "x", less="w") }} as proxy,
    coalesce({{ value(terms) }}, cast('Infinity' as double)) as "value",
    group_n as group_rows,
    group_c as group_adverse,
    context_n as context_rows,
    context_c as context_adverse,
    significant,
    {{ interval(terms) }},
    case when kind = 'indirect' then premise_n end as proxy_rows,
    case when kind = 'indirect' then premise_c end as proxy_adverse,
    cast(control_rate_c as double) / nullif(control_rate_n, 0) as control_rate,
    {{ affected(terms) }} as affected,
    {{ "case when explained then %s end" % spelled(layout, "e", less="w") if explained else "cast(null as varchar)" }} as explained_by
    {{ ", covers" if most }}
from {{ corrected(findings) }}
where counted{{ " or explained" if explained and not most }}
order by affected desc, premise_size, kind, "group", context, proxy
{{ "limit %d" % most if most }}
