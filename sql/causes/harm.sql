-- How many fewer adverse decisions the model expects without each effect.
{# In: table (coded.sql), blocks, lookups (the model), effects (lookups for each part of it to take away).
   Out: effect (its place in that list), group_bits, harmed (in trials). #}
{% from "macros/model.sql" import log_odds, predicted, probability %}
with {{ predicted(table, blocks, lookups) }},
effects as materialized (
    select group_bits, trials, log_odds, chance
        {% for effect in effects %}
        , {{ log_odds(effect) }} as effect_{{ loop.index0 }}
        {% endfor %}
    from predicted
)
{% for _ in effects %}
select {{ loop.index0 }} as effect, group_bits, sum(trials * (chance - {{ probability("without_it") }})) as harmed
from (select *, log_odds - effect_{{ loop.index0 }} as without_it from effects where effect_{{ loop.index0 }} <> 0) as affected
group by group_bits
{{ "union all" if not loop.last }}
{% endfor %}
