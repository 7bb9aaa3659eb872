{# Macros that turn counts into a judged rule. `b` is the row of rules.sql for the group A and the
   context B. `x` is the row for A and X, which is B with a proxy, or B itself in a direct rule. #}
{% from "discovery/words.sql" import renamed %}

{# The fewest adverse rows of the group that X can hold: n(A,X) + c(X) - n(X), the numerator of elb. #}
{% macro bound(terms, x) -%}
    {%- set w = "w" if terms.roles.survey_scale else "" -%}
    ({{ x }}.group_{{ w }}n + {{ x }}.context_{{ w }}c - {{ x }}.context_{{ w }}n)
{%- endmacro %}

{# The columns of a rule: what names it, its counts, and the three rates that a measure takes. #}
{% macro rule(terms, b, x) -%}
    {%- set w = "w" if terms.roles.survey_scale else "" -%}
    {%- set adverse = "case when %s.size = %s.size then %s.group_%sc else %s end" % (x, b, b, w, bound(terms, x)) -%}
    case when {{ x }}.size = {{ b }}.size then 'direct' else 'indirect' end as kind,
    {{ b }}.group_id, {{ renamed(terms.layout, b ~ ".w", "w") }}, {{ renamed(terms.layout, x ~ ".w", "x") }},
    {{ b }}.size, {{ x }}.size as premise_size,
    {{ b }}.group_n, {{ b }}.group_c, {{ b }}.context_n, {{ b }}.context_c,
    {{ x }}.context_n as premise_n, {{ x }}.context_c as premise_c, {{ x }}.group_n as premise_group_n,
    {{ adverse }} as group_rate_c,
    {{ b }}.group_{{ w }}n as group_rate_n,
    {{ b }}.context_{{ w }}c as context_rate_c,
    {{ b }}.context_{{ w }}n as context_rate_n,
    {{ b }}.control_{{ w }}c + {{ b }}.group_{{ w }}c - {{ adverse }} as control_rate_c,
    {{ b }}.control_{{ w }}n as control_rate_n
{%- endmacro %}

{# A rule passes if it has no adverse row, or nobody to be compared with. #}
{% macro past_alpha(terms) -%}
    {%- set measure = terms.settings.measure -%}
    (group_rate_c > 0 and {{ measure.against }}_rate_n > 0 and {{ terms.excess }} >= {{ measure.least_excess }})
{%- endmacro %}

{# The measure itself, for people to read. Null where it is unbounded. #}
{% macro value(terms) -%}
    {%- set top, bottom = terms.fraction -%}
    {{ top }} / nullif({{ bottom }}, 0)
{%- endmacro %}

{% macro confident(terms, c, n) -%}
    {%- set least = terms.settings.min_confidence -%}
    cast({{ c }} as decimal(38, 0)) * {{ least.denominator }} >= cast({{ n }} as decimal(38, 0)) * {{ least.numerator }}
{%- endmacro %}
