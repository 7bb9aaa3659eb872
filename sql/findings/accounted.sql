-- Findings that the controls account for: once the gap that those alone would make is taken off the group's
-- adverse rate, the rule is no longer past alpha, or no longer beyond chance. Nor is a control ever a proxy.
{# In: findings (explained.sql), columns (theirs), expected (rules.sql on what the controls alone would give),
       rules, words, standard, control_masks (the controls' bits). Out: the findings, with explained and counted set anew. #}
{% from "macros/chance.sql" import beyond_chance, side %}
{% from "macros/item_bits.sql" import bits, same %}
{% from "macros/rules.sql" import context_rate, past_alpha %}
with shifts as (
    select group_id, {{ bits(words, "context") }},
        greatest(0, cast(group_c as double) / nullif(group_n, 0) - cast(control_c as double) / nullif(control_n, 0)) as shift
    from {{ expected }}
),
shifted as (
    select group_id, {{ bits(words, "context") }}, size, tests,
        least(group_wc, cast(round(coalesce(shift, 0) * group_wn) as bigint)) as taken_off,
        group_wc as own_wc, context_wc as all_wc, group_wn, group_ww, context_wn, control_wc, control_wn, control_ww
    from {{ rules }} join shifts using (group_id, {{ bits(words, "context") }})
    where tested
),
adjusted as (
    select *, own_wc - taken_off as group_wc, all_wc - taken_off as context_wc from shifted
),
rated as (
    select group_id, {{ bits(words, "context") }}, size, tests,
        group_wc as group_rate_c, group_wn as group_rate_n,
        control_wc as control_rate_c, control_wn as control_rate_n,
        {{ context_rate(standard, "context") }},
        {{ side("group", "group") }},
        {{ side("control", "control") }}
    from adjusted as context
),
standing as (
    select group_id, {{ bits(words, "context") }} from rated where {{ past_alpha(standard) }} and {{ beyond_chance(standard.level) }}
),
judged as (
    select finding.*, standing.group_id is null
        {% for mask in control_masks %}
        or ((finding.premise_{{ loop.index0 }} - finding.context_{{ loop.index0 }}) & {{ mask }}) <> 0
        {% endfor %}
        as accounted_for
    from {{ findings }} as finding
    left join standing on standing.group_id = finding.group_id and {{ same(words, "standing.context", "finding.context") }}
)
select {% for column in columns if column not in ("counted", "explained") %}{{ column }}, {% endfor %}

    explained or counted and accounted_for as explained,
    counted and not accounted_for as counted
from judged
