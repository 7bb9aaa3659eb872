{# How much of a grant each adverse row deserves. Each step gives row_id, reason_id, stratum, share and odds.
   The shares in a stratum add up to its grants, and a row is drawn by its odds. #}
{% from "macros/item_bits.sql" import encoded, has_all %}
{% from "macros/model.sql" import log_odds, predicted, probability %}

-- name: harmed
-- An adverse row was harmed with probability 1 - p0 / p, where p is its fitted chance of that decision
-- and p0 the same without the causes. Its reason is the cause that weighs most on it.
{# In: table (causes/coded.sql, with a profile for each row), blocks, lookups, effects (the lookups of each cause). #}
with {{ predicted(table, blocks, lookups) }},
effects as (
    select row_id, group_bits, log_odds, chance
        {% for effect in effects %}
        , {{ log_odds(effect) }} as effect_{{ loop.index0 }}
        {% endfor %}
    from predicted
    where c = 1
),
summed as (
    select *,
        greatest(0e0{% for _ in effects %}, effect_{{ loop.index0 }}{% endfor %}) as largest,
        log_odds{% for _ in effects %} - effect_{{ loop.index0 }}{% endfor %} as fair_log_odds
    from effects
),
harmed as (
    select row_id, group_bits as stratum, 1 - ({{ probability("fair_log_odds") }}) / chance as share,
        case{% for _ in effects %} when effect_{{ loop.index0 }} = largest then {{ loop.index0 }}{% endfor %} end as reason_id
    from summed
    where largest > 0
)
select row_id, reason_id, stratum, share, share / greatest(1 - share, 1e-12) as odds from harmed where share > 0

-- name: redlined
-- Without a model, every adverse row of a redlining rule was harmed as likely as the next.
{# In: rows, encoding, premises (each rule's bits, with that probability). #}
with one_hot as (
    select row_id, {{ encoded(encoding) }} from {{ rows }} where adverse = 1
),
harmed as (
    select row_id,
        case{% for premise, _ in premises %} when {{ has_all(premise) }} then {{ loop.index0 }}{% endfor %} end as reason_id,
        case{% for premise, share in premises %} when {{ has_all(premise) }} then {{ share | literal }}{% endfor %} end as share
    from one_hot
)
select row_id, reason_id, 0 as stratum, share, 1e0 as odds from harmed where share > 0

-- name: lifted
-- So many grants for each of some groups, spread as one shift of the group's log-odds would spread them.
-- Under any such shift, an adverse row's odds of turning are in proportion to its chance of the other decision.
-- Each list of spared contexts cuts the odds of its rows to a third. To leave them out would make a new cause.
{# In: table (causes/coded.sql, with a profile for each row), blocks, lookups, lifts (each group's mask and grants),
       spared (lists of contexts, as item bits), rows, encoding. #}
with {{ predicted(table, blocks, lookups) }},
{% if spared %}
spared as (
    select row_id, 1e0
        {% for contexts in spared %}
        * case when false{% for context in contexts %} or ({{ has_all(context) }}){% endfor %} then 3 else 1 end
        {% endfor %}
        as divisor
    from (select row_id, {{ encoded(encoding) }} from {{ rows }} where adverse = 1) as one_hot
),
{% endif %}
in_groups as (
    select row_id, greatest(1 - chance, 1e-12){{ " / divisor" if spared }} as odds,
        case{% for mask, _ in lifts %} when (group_bits & {{ mask }}) = {{ mask }} then {{ loop.index0 }}{% endfor %} end as reason_id
    from predicted{{ " join spared using (row_id)" if spared }}
    where c = 1
)
select row_id, reason_id, 0 as stratum, odds,
    cast(case reason_id{% for _, grants in lifts %} when {{ loop.index0 }} then {{ grants }}{% endfor %} end as double)
        / count(*) over (partition by reason_id) as share
from in_groups
where reason_id is not null
