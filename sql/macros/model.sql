{# Macros for the rows of causes/coded.sql, and what a model says of them. #}

{# The rows, with the codes of the blocks that the table does not hold. #}
{% macro with_codes(table, blocks) -%}
    select *
        {% for block in blocks if not block.stored %}
        , {{ block.code }} as code_{{ block.id }}
        {% endfor %}
    from {{ table }}
{%- endmacro %}

{# A row's log-odds of the adverse decision: a step for each block's code, and a slope for its number. #}
{% macro log_odds(lookups) -%}
    0e0
        {% for lookup in lookups %}
        + [{{ lookup.steps | literal }}][cast(code_{{ lookup.id }} + 1 as integer)]
        {% if lookup.slopes %}
        + [{{ lookup.slopes | literal }}][cast(code_{{ lookup.id }} + 1 as integer)] * number_{{ lookup.id }}
        {% endif %}
        {% endfor %}
{%- endmacro %}

{# The probability that some log-odds give. Past 30 either way it is as good as certain. #}
{% macro probability(log_odds) -%}
    1 / (1 + exp(-least(greatest({{ log_odds }}, -30e0), 30e0)))
{%- endmacro %}

{# What the model expects of a row. With least squares, what is called its log-odds is its score itself. #}
{% macro expected(log_odds, least_squares) -%}
    {% if least_squares %}{{ log_odds }}{% else %}{{ probability(log_odds) }}{% endif %}
{%- endmacro %}

{# Three CTEs, of which the last has each row's `chance` of the adverse decision, or its expected score. #}
{% macro predicted(table, blocks, lookups, least_squares=false) -%}
coded as (
    {{ with_codes(table, blocks) }}
),
scored as (
    select *, {{ log_odds(lookups) }} as log_odds from coded
),
predicted as (
    select *, {{ expected("log_odds", least_squares) }} as chance from scored
)
{%- endmacro %}

{# With least squares, the sum of the squared residuals of a profile in `predicted`. #}
{% macro squared_residuals() -%}
    (squares - chance * (2 * events - chance * trials))
{%- endmacro %}

{# For rows with an `amount` and its `score`, the weighted sums that least squares needs. #}
{% macro score_sums(weight) -%}
    sum({{ weight }} * score) as score_1, sum({{ weight }} * score * score) as score_2,
    sum({{ weight }} * score * score * score) as score_3, sum({{ weight }} * amount) as amount_sum
{%- endmacro %}

{# Those sums in trials, each of which is `per_weight` of weight. #}
{% macro in_trials(per_weight) -%}
    score_1 * {{ per_weight }} as events, score_2 * {{ per_weight }} as squares,
    score_3 * {{ per_weight }} as cubes, amount_sum * {{ per_weight }} as amounts
{%- endmacro %}
