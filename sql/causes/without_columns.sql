-- The log-odds that are left without each column's effect, in bands so narrow that their mean can stand for them.
{# In: table (coded.sql), blocks, lookups (the model), effects (lookups for each column's part of it).
   Out: effect (its place in that list), group_bits, trials, and their mean log-odds without it. #}
{% from "macros/model.sql" import log_odds, predicted %}
with {{ predicted(table, blocks, lookups) }},
left_over as materialized (
    select group_bits, trials
        {% for effect in effects %}
        , least(greatest(log_odds - ({{ log_odds(effect) }}), -30e0), 30e0) as without_{{ loop.index0 }}
        {% endfor %}
    from predicted
    where trials > 0
)
{% for _ in effects %}
select {{ loop.index0 }} as effect, group_bits, sum(trials) as trials, sum(trials * without_{{ loop.index0 }}) / sum(trials) as log_odds
from left_over
group by group_bits, floor(8 * without_{{ loop.index0 }} + 0.4321e0)
{{ "union all" if not loop.last }}
{% endfor %}
