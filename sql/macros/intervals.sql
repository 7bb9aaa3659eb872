{# Macros for a measure's 95% confidence interval, from the 2x2 table t1 to t4 of significance.sql.
   `z` is -1.96 for the lower end and 1.96 for the upper. #}

{# Katz's interval for the ratio of a/(a+b) to c/(c+d). It takes h1 to h4 from `corrected`. #}
{% macro _ratio(a, b, c, d, z) -%}
    {%- set a, b, c, d = a | replace("t", "h"), b | replace("t", "h"), c | replace("t", "h"), d | replace("t", "h") -%}
    ({{ a }} / ({{ a }} + {{ b }}) / ({{ c }} / ({{ c }} + {{ d }}))
        * exp({{ z }} * sqrt({{ b }} / {{ a }} / ({{ a }} + {{ b }}) + {{ d }} / {{ c }} / ({{ c }} + {{ d }}))))
{%- endmacro %}

{# The distance from a/(a+b) to one end of its Wilson interval. #}
{% macro _wilson(a, b, z) -%}
    (({{ a }} + 1.92072941e0 + {{ z }} * sqrt({{ a }} * {{ b }} / ({{ a }} + {{ b }}) + 0.96036471e0)) / ({{ a }} + {{ b }} + 3.84145882e0)
        - {{ a }} / ({{ a }} + {{ b }}))
{%- endmacro %}

{% macro _end(measure, sign) -%}
    {%- set z = "(%d * 1.95996398e0)" % sign -%}
    {%- if measure == "risk-ratio" -%}
        {{ _ratio("t1", "t2", "t3", "t4", z) }}
    {%- elif measure == "selection-ratio" -%}
        {{ _ratio("t2", "t1", "t4", "t3", z) }}
    {%- elif measure == "risk-difference" -%}
        {# Newcombe's. #}
        t1 / (t1 + t2) - t3 / (t3 + t4)
        + {{ sign }} * sqrt(power({{ _wilson("t1", "t2", z) }}, 2) + power({{ _wilson("t3", "t4", "(0 - %s)" % z) }}, 2))
    {%- else -%}
        {# Given the group's share of the context, elift follows from the risk ratio. #}
        {%- set share = "cast(group_rate_n as double) / context_rate_n" -%}
        1 / ({{ share }} + (1 - {{ share }}) / {{ _ratio("t1", "t2", "t3", "t4", z) }})
    {%- endif -%}
{%- endmacro %}

{# A relation with h1 to h4: t1 to t4, with a half added to each where one is zero. #}
{% macro corrected(relation) -%}
    (select *{% for n in range(1, 5) %}, t{{ n }} + half as h{{ n }}{% endfor %}

    from (select *, case when least(t1, t2, t3, t4) = 0 then 0.5e0 else 0 end as half from {{ relation }}) as halved) as corrected
{%- endmacro %}

{# The columns low and high. An indirect rule's value is already a bound, and gets none. #}
{% macro interval(terms) -%}
    {% for name, sign in (("low", -1), ("high", 1)) %}
    case when kind = 'direct' and t1 + t2 > 0 and t3 + t4 > 0 then {{ _end(terms.settings.measure.name, sign) }} end as {{ name }}{{ "," if loop.first }}
    {% endfor %}
{%- endmacro %}
