-- How far each estimate of a least-squares fit rests on a few rows, or on rows with wide residuals.
{# In: table (coded.sql), blocks, lookups (the model), effects (for each estimate, lookups of a row's pull on it).
   Out: effect (its place in that list), and the sums of Influence in their order. #}
{% from "macros/model.sql" import log_odds, predicted, squared_residuals %}
with {{ predicted(table, blocks, lookups, true) }},
pulled as materialized (
    select trials,
        row_weight,
        {{ squared_residuals() }} as residuals_2,
        cubes - chance * (3 * squares - chance * (3 * events - chance * trials)) as residuals_3
        {% for effect in effects %}
        , {{ log_odds(effect) }} as pull_{{ loop.index0 }}
        {% endfor %}
    from predicted
    where trials > 0
)
{% for _ in effects %}
select {{ loop.index0 }} as effect,
    sum(pull * pull * trials) as pull_2,
    sum(pull * pull * pull * pull * trials) as pull_4,
    sum(pull * pull * row_weight * residuals_2) as variance,
    sum(pull * pull * pull * row_weight * row_weight * residuals_3) as skew
from (select *, pull_{{ loop.index0 }} as pull from pulled) as own
{{ "union all" if not loop.last }}
{% endfor %}
