{# The findings as users read them, those that affect most people first.
   In: findings, terms, most (or none for all). Out: the documented columns of a finding. #}
{% from "discovery/rule.sql" import value %}
{% from "discovery/words.sql" import group_label, spelled %}
{% set layout = terms.layout %}
{% set against = terms.settings.measure.against %}
with chosen as (
    select *,
        {{ value(terms) }} as measured,
        group_n * (group_rate_c / group_rate_n - {{ against }}_rate_c / {{ against }}_rate_n) as affected
    from {{ findings }}
    where counted
),
described as (
    select kind,
        {{ group_label(terms) }} as "group",
        {{ spelled(layout, "w") }} as context,
        {{ spelled(layout, "x", less="w") }} as proxy,
        measured as "value",
        group_n as group_rows,
        group_c as group_adverse,
        context_n as context_rows,
        context_c as context_adverse,
        significant,
        round(cast(affected as decimal(38, 6)), 1) as affected,
        premise_size
    from chosen
)
select kind, "group", context, proxy, "value", group_rows, group_adverse, context_rows, context_adverse,
    significant, cast(affected as double) as affected
from described
order by described.affected desc, premise_size, kind, "group", context, proxy
{{ "limit %d" % most if most }}
