-- Findings as users read them, those that affect most people first.
{# In: findings, notation, groups and labels (their names), standard, has_explained (whether some may be) and controls (their names), claims,
       leading (whether these are the leading ones, which say how many they cover). Out: the documented columns. #}
{% from "macros/chance.sql" import with_intervals %}
{% from "macros/rules.sql" import affected, cause_of %}
{% from notation import group_label, spelled %}
with measured as (
    {{ with_intervals(standard, findings) }}
)
select kind,
    {{ group_label(groups) }} as "group",
    {{ spelled(labels, "context") }} as context,
    {{ spelled(labels, "premise", less="context") }} as proxy,
    coalesce({{ standard.value }}, cast('Infinity' as double)) as "value",
    group_n as group_rows,
    group_c as group_adverse,
    context_n as context_rows,
    context_c as context_adverse,
    significant,
    low,
    high,
    case when kind = 'indirect' then premise_n end as proxy_rows,
    case when kind = 'indirect' then premise_c end as proxy_adverse,
    cast(control_rate_c as double) / nullif(control_rate_n, 0) as control_rate,
    {{ affected(standard) }} as affected,
    {% if has_explained %}
    case when explained then coalesce(nullif({{ spelled(labels, "explanation", less="context") }}, ''), {{ controls | literal }}) end as explained_by,
    {% else %}
    cast(null as varchar) as explained_by,
    {% endif %}
    case when counted then {{ cause_of(claims) }} end as cause
    {{ ", covers" if leading }}
from measured
where counted{{ " or explained" if has_explained }}
order by affected desc, premise_size, kind, "group", context, proxy
