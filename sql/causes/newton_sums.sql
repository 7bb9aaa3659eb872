-- The sums for one step of Newton's method: residuals by code, and weights by pair of codes.
{# In: table (coded.sql), blocks, lookups (the model so far), pairs (of blocks; none for a short pass), least_squares.
   Out: two blocks and their codes; the weight, by itself and times the right number, the left and both;
        and for a block with itself the log-likelihood and the residual, by itself and times the number. #}
{% from "macros/model.sql" import predicted, squared_residuals %}
with {{ predicted(table, blocks, lookups, least_squares) }},
fitted as materialized (
    select
        {% for block in blocks %}
        code_{{ block.id }},
        {% if block.number %}
        number_{{ block.id }},
        {% endif %}
        {% endfor %}
        events - trials * chance as residual,
        {% if least_squares %}
        trials as weight,
        -{{ squared_residuals() }} / 2 as log_likelihood
        {% else %}
        trials * chance * (1 - chance) as weight,
        events * log_odds - trials * (greatest(log_odds, 0e0) - ln(greatest(chance, 1 - chance))) as log_likelihood
        {% endif %}
    from predicted
)
{% for block in blocks %}
{{ "union all" if not loop.first }}
select {{ block.id }} as left_block, {{ block.id }} as right_block, code_{{ block.id }} as left_code, code_{{ block.id }} as right_code,
    sum(weight) as weight,
    {% if block.number %}
    sum(weight * number_{{ block.id }}) as weight_right, sum(weight * number_{{ block.id }}) as weight_left,
    sum(weight * number_{{ block.id }} * number_{{ block.id }}) as weight_both,
    {% else %}
    0e0 as weight_right, 0e0 as weight_left, 0e0 as weight_both,
    {% endif %}
    {{ "sum(log_likelihood)" if loop.first else "0e0" }} as log_likelihood,
    sum(residual) as residual,
    {% if block.number %}sum(residual * number_{{ block.id }}){% else %}0e0{% endif %} as residual_number
from fitted
group by code_{{ block.id }}
{% endfor %}
{% for left, right in pairs %}
union all
select {{ left.id }}, {{ right.id }}, code_{{ left.id }}, code_{{ right.id }},
    sum(weight),
    {% if right.number %}sum(weight * number_{{ right.id }}){% else %}0e0{% endif %},
    {% if left.number %}sum(weight * number_{{ left.id }}){% else %}0e0{% endif %},
    {% if left.number and right.number %}sum(weight * number_{{ left.id }} * number_{{ right.id }}){% else %}0e0{% endif %},
    0e0, 0e0, 0e0
from fitted
{% if not right.stored %}
where code_{{ right.id }} <> 0 -- the other rows are in none of this block's terms
{% endif %}
group by code_{{ left.id }}, code_{{ right.id }}
{% endfor %}
