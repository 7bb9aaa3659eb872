-- How many fewer adverse decisions the model expects without each effect, or how much lower a total score.
{# In: table (coded.sql), blocks, lookups (the model), effects (lookups for each part of it to take away), least_squares.
   Out: effect (its place in that list), group_bits, harmed (in trials). #}
{% from "macros/model.sql" import expected, log_odds, predicted %}
with {{ predicted(table, blocks, lookups, least_squares) }},
effects as materialized (
    select group_bits, trials, log_odds, chance
        {% for effect in effects %}
        , {{ log_odds(effect) }} as effect_{{ loop.index0 }}
        {% endfor %}
    from predicted
)
{% for _ in effects %}
select {{ loop.index0 }} as effect, group_bits, sum(trials * (chance - {{ expected("without_it", least_squares) }})) as harmed
from (select *, log_odds - effect_{{ loop.index0 }} as without_it from effects where effect_{{ loop.index0 }} <> 0) as affected
group by group_bits
{{ "union all" if not loop.last }}
{% endfor %}
