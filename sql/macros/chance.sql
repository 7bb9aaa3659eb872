{# Macros for the 2x2 table that a rule is tested on: group_adverse, group_favourable,
   control_adverse and control_favourable.

   The test is Fisher's, one-sided, in a closed form that needs only ln(). The terms of the
   hypergeometric tail fall at least as fast as a geometric series, so the first term over
   (1 - the ratio of the first two) is an upper bound on the p-value. The bound is tight far out in
   the tail, which is where it is used, and it holds at any count. #}

{# One side of the table, from the counts named `of`. Weights count as Kish's effective sample,
   so survey weights add no evidence. Without them, ww is the number of rows and the factor is 1. #}
{% macro side(name, of) -%}
    {{ of }}_wc * {{ _per_weight(of) }} as {{ name }}_adverse,
    ({{ of }}_wn - {{ of }}_wc) * {{ _per_weight(of) }} as {{ name }}_favourable
{%- endmacro %}

{% macro _per_weight(of) -%}
    coalesce(cast({{ of }}_wn as double) / nullif(greatest({{ of }}_ww, 0), 0), 0)
{%- endmacro %}

{# ln(x!), by Stirling's series. #}
{% macro _ln_factorial(x) -%}
    (({{ x }} + 0.5e0) * ln({{ x }} + 1) - ({{ x }} + 1) + 0.9189385332046727e0
        + 1 / (12 * ({{ x }} + 1)) - 1 / (360 * power({{ x }} + 1, 3)) + 1 / (1260 * power({{ x }} + 1, 5)))
{%- endmacro %}

{# Whether the group fares worse beyond chance. Contexts of length `size` share level / 2^(size + 1) among their `tests`. #}
{% macro beyond_chance(level) -%}
    case when group_adverse * control_favourable > group_favourable * control_adverse then
        {{ _ln_factorial("group_adverse + group_favourable") }}
        + {{ _ln_factorial("control_adverse + control_favourable") }}
        + {{ _ln_factorial("group_adverse + control_adverse") }}
        + {{ _ln_factorial("group_favourable + control_favourable") }}
        - {{ _ln_factorial("group_adverse + group_favourable + control_adverse + control_favourable") }}
        - {{ _ln_factorial("group_adverse") }}
        - {{ _ln_factorial("group_favourable") }}
        - {{ _ln_factorial("control_adverse") }}
        - {{ _ln_factorial("control_favourable") }}
        - ln(1 - group_favourable * control_adverse / ((group_adverse + 1) * (control_favourable + 1)))
        <= ln({{ level | literal }} / power(2e0, size + 1) / tests)
    else false end
{%- endmacro %}

{# Some rules, with the 95% interval of their measure as low and high. An indirect rule's value is
   already a bound, and gets none. `half` is what an interval may add to each cell where one is empty. #}
{% macro with_intervals(standard, rules) -%}
    select *,
        case when has_interval then {{ standard.low }} end as low,
        case when has_interval then {{ standard.high }} end as high
    from (
        select *,
            kind = 'direct' and group_adverse + group_favourable > 0 and control_adverse + control_favourable > 0 as has_interval,
            case when least(group_adverse, group_favourable, control_adverse, control_favourable) = 0 then 0.5e0 else 0 end as half
        from {{ rules }}
    ) as with_halves
{%- endmacro %}
