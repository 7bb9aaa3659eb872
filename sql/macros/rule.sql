{# Macros that turn counts into a judged rule. `b` is the row of rules.sql for the group A and the
   context B. `x` is the row for A and X, which is B with a proxy, or B itself in a direct rule. #}
{% from "macros/words.sql" import renamed %}

{# The fewest adverse rows of the group that X can hold: n(A,X) + c(X) - n(X), the numerator of elb. #}
{% macro bound(terms, x) -%}
    {%- set w = "w" if terms.roles.survey_scale else "" -%}
    ({{ x }}.group_{{ w }}n + {{ x }}.context_{{ w }}c - {{ x }}.context_{{ w }}n)
{%- endmacro %}

{# A count of the rows that elift compares a group with: its whole context, or with a reference
   just the group and its control rows. #}
{% macro compared(terms, b, count) -%}
    {%- set w = "w" if terms.roles.survey_scale else "" -%}
    {%- if terms.settings.by_reference -%}
    {{ b }}.group_{{ w }}{{ count }} + {{ b }}.control_{{ w }}{{ count }}
    {%- else -%}
    {{ b }}.context_{{ w }}{{ count }}
    {%- endif -%}
{%- endmacro %}

{# The columns of a rule: what names it, its counts, and the three rates that a measure takes.

   Its betas are ratios of whole numbers: beta1 = k_ax / k_ab and beta2 = k_ax / k_x. Where they are
   constants, taken from the row `known`, the group's counts are those that they imply, times `scale`. #}
{% macro rule(terms, b, x, known=none) -%}
    {%- set w = "w" if terms.roles.survey_scale else "" -%}
    {%- if known -%}
        {%- set ax, kx, ab = ("cast(%s.k_ax as decimal(38, 0))" % known, "cast(%s.k_x as decimal(38, 0))" % known, "cast(%s.k_ab as decimal(38, 0))" % known) -%}
        {%- set adverse = "(%s * %s.context_%sn - %s * (%s.context_%sn - %s.context_%sc))" % (ax, x, w, kx, x, w, x, w) -%}
        {%- set size = "%s * %s.context_%sn" % (ab, x, w) -%}
    {%- else -%}
        {%- set kx = "1" -%}
        {%- set adverse = "case when %s.size = %s.size then %s.group_%sc else %s end" % (x, b, b, w, bound(terms, x)) -%}
        {%- set size = "%s.group_%sn" % (b, w) -%}
    {%- endif -%}
    case when {{ x }}.size = {{ b }}.size then 'direct' else 'indirect' end as kind,
    {{ known or b }}.group_id, {{ renamed(terms.layout, b ~ ".w", "w") }}, {{ renamed(terms.layout, x ~ ".w", "x") }},
    {{ b }}.size, {{ x }}.size as premise_size,
    {% if known %}
    cast(round(cast({{ known }}.k_ab as double) * {{ x }}.context_n / {{ known }}.k_x) as bigint) as group_n,
    cast(round(cast({{ known }}.k_ax as double) * {{ x }}.context_n / {{ known }}.k_x) as bigint) + {{ x }}.context_c - {{ x }}.context_n as group_c,
    {{ known }}.k_ax, {{ known }}.k_x, {{ known }}.k_ab,
    {% else %}
    {{ b }}.group_n, {{ b }}.group_c,
    {{ x }}.group_n as k_ax, {{ x }}.context_n as k_x, {{ b }}.group_n as k_ab,
    {% endif %}
    {{ b }}.context_n, {{ b }}.context_c, {{ x }}.context_n as premise_n, {{ x }}.context_c as premise_c,
    {{ kx }} as scale,
    {{ adverse }} as group_rate_c,
    {{ size }} as group_rate_n,
    {{ compared(terms, b, "c") }} as context_rate_c,
    {{ compared(terms, b, "n") }} as context_rate_n,
    {% if terms.settings.by_reference %}
    {{ b }}.control_{{ w }}c as control_rate_c, {{ b }}.control_{{ w }}n as control_rate_n
    {% else %}
    {{ kx }} * ({{ b }}.group_{{ w }}c + {{ b }}.control_{{ w }}c) - {{ adverse }} as control_rate_c,
    {{ kx }} * ({{ b }}.group_{{ w }}n + {{ b }}.control_{{ w }}n) - {{ size }} as control_rate_n
    {% endif %}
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

{# The group's adverse decisions beyond those at the rate that it is compared with, to a tenth. #}
{% macro affected(terms) -%}
    {%- set against = terms.settings.measure.against -%}
    floor(0.5e0 + 10 * group_n * (cast(group_rate_c as double) / cast(group_rate_n as double)
        - cast({{ against }}_rate_c as double) / cast({{ against }}_rate_n as double))) / 10
{%- endmacro %}
