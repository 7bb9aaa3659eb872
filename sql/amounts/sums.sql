{# The sums behind the table of means, and behind each cause's shortfall. #}
{% from "macros/model.sql" import log_odds, score_sums, with_codes %}

-- name: by_group_bits
-- Add up the amounts by stratum and by combination of protected conditions.
{# In: rows, amount, score, stratum (or none), is_survey. Out: stratum, group_bits, and the sums of Side in their order. #}
with scored as (
    select {{ stratum or "cast(null as varchar)" }} as stratum, group_bits, cast(weight as double) as weight,
        {{ amount }} as amount, {{ score }} as score
    from {{ rows }}
)
select stratum, group_bits,
    {% if is_survey %}
    count(*) as n, sum(weight) as wn, sum(weight * weight) as ww,
    {% else %}
    sum(weight) as n, sum(weight) as wn, sum(weight) as ww,
    {% endif %}
    {{ score_sums("weight") }}
from scored
group by stratum, group_bits

-- name: without_effects
-- How much the amounts would change without each effect, and how many rows it falls on.
{# In: table (causes/coded.sql), blocks, effects (lookups for each part of the model to take away), log, unit.
   Out: effect (its place in that list), group_bits, n, change (over the trials). #}
with coded as (
    {{ with_codes(table, blocks) }}
),
gaps as materialized (
    select group_bits, n, trials, amounts
        {% for effect in effects %}
        , ({{ unit | literal }}) * ({{ log_odds(effect) }}) as gap_{{ loop.index0 }}
        {% endfor %}
    from coded
)
{% for _ in effects %}
select {{ loop.index0 }} as effect, group_bits, cast(sum(n) as double) as n,
    {% if log %}
    sum(amounts * (exp(-gap_{{ loop.index0 }}) - 1)) as change
    {% else %}
    sum(-trials * gap_{{ loop.index0 }}) as change
    {% endif %}
from gaps
where gap_{{ loop.index0 }} <> 0
group by group_bits
{{ "union all" if not loop.last }}
{% endfor %}
