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

{# Three CTEs, of which the last has each row's `chance` of the adverse decision. #}
{% macro predicted(table, blocks, lookups) -%}
coded as (
    {{ with_codes(table, blocks) }}
),
scored as (
    select *, {{ log_odds(lookups) }} as log_odds from coded
),
predicted as (
    select *, {{ probability("log_odds") }} as chance from scored
)
{%- endmacro %}
