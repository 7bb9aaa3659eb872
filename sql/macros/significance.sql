{# Fisher's exact test, one-sided, in a closed form that needs only ln().

   The terms of the hypergeometric tail fall at least as fast as a geometric series, so the first
   term over (1 - the ratio of the first two) is an upper bound on the p-value. The bound is tight
   far out in the tail, which is where it is used, and it holds at any count. #}

{# ln(x!), by Stirling's series. #}
{% macro _ln_factorial(x) -%}
    (({{ x }} + 0.5e0) * ln({{ x }} + 1) - ({{ x }} + 1) + 0.9189385332046727e0
        + 1 / (12 * ({{ x }} + 1)) - 1 / (360 * power({{ x }} + 1, 3)) + 1 / (1260 * power({{ x }} + 1, 5)))
{%- endmacro %}

{# Whether t1 adverse rows against t2 favourable ones is beyond chance, beside t3 against t4.
   Contexts of length `size` share 5% / 2^(size + 1) among their `tests`. #}
{% macro beyond_chance() -%}
    case when t1 * t4 > t2 * t3 then
        {% for margin in ("t1 + t2", "t3 + t4", "t1 + t3", "t2 + t4") %}
        + {{ _ln_factorial(margin) }}
        {% endfor %}
        {% for part in ("t1 + t2 + t3 + t4", "t1", "t2", "t3", "t4") %}
        - {{ _ln_factorial(part) }}
        {% endfor %}
        - ln(1 - t2 * t3 / ((t1 + 1) * (t4 + 1)))
        <= ln(0.05e0 / power(2e0, size + 1) / tests)
    else false end
{%- endmacro %}

{# One side of the 2x2 table. Survey weights count as Kish's effective sample, so add no evidence. #}
{% macro side(terms, of, adverse, favourable) -%}
    {%- if terms.roles.survey_scale -%}
        {%- set scale = "coalesce(cast(%s_wn as double) / nullif(greatest(%s_ww, 0), 0), 0)" % (of, of) -%}
        {{ of }}_wc * {{ scale }} as {{ adverse }}, ({{ of }}_wn - {{ of }}_wc) * {{ scale }} as {{ favourable }}
    {%- else -%}
        cast({{ of }}_c as double) as {{ adverse }}, cast({{ of }}_n - {{ of }}_c as double) as {{ favourable }}
    {%- endif -%}
{%- endmacro %}
