{# Macros that turn counts into a judged rule. They take two rows of findings/rules.sql, by their aliases:
   `context` is the row of the group and the context B, and `premise` that of the group and X,
   which is B with a proxy, or B itself in a direct rule. `standard` is a findings.standard.Standard. #}
{% from "macros/item_bits.sql" import group_label, has_all, has_any, renamed, spelled %}

{# The fewest adverse rows of the group that X can hold: n(A,X) + c(X) - n(X), the numerator of elb. #}
{% macro bound(premise) -%}
    ({{ premise }}.group_wn + {{ premise }}.context_wc - {{ premise }}.context_wn)
{%- endmacro %}

{# The rate that elift compares a group with: that of its whole context, or with a reference
   that of the group and its control rows. #}
{% macro context_rate(standard, context) -%}
    {% if standard.by_reference %}
    {{ context }}.group_wc + {{ context }}.control_wc as context_rate_c,
    {{ context }}.group_wn + {{ context }}.control_wn as context_rate_n
    {% else %}
    {{ context }}.context_wc as context_rate_c,
    {{ context }}.context_wn as context_rate_n
    {% endif %}
{%- endmacro %}

{# The columns of a rule: what names it, its counts, and the three rates that a measure takes. #}
{% macro rule(standard, words, context, premise) -%}
    {{ context }}.group_id, {{ _name_and_counts(words, context, premise) }},
    {{ context }}.group_n, {{ context }}.group_c,
    {{ premise }}.group_n as group_in_premise, {{ premise }}.context_n as premise_rows, {{ context }}.group_n as group_in_context,
    {{ _rates(standard, context, _group_adverse(context, premise), _group_rows(context), 1) }}
{%- endmacro %}

{# The same for a rule whose betas are constants, taken from the row `known`:
   beta1 = group_in_premise / group_in_context, and beta2 = group_in_premise / premise_rows.
   The group's counts are those that they imply. In its rate they are times `scale`, which keeps them whole. #}
{% macro rule_with_betas(standard, words, context, premise, known) -%}
    {{ known }}.group_id, {{ _name_and_counts(words, context, premise) }},
    cast(round(cast({{ known }}.group_in_context as double) * {{ premise }}.context_n / {{ known }}.premise_rows) as bigint) as group_n,
    cast(round(cast({{ known }}.group_in_premise as double) * {{ premise }}.context_n / {{ known }}.premise_rows) as bigint)
        + {{ premise }}.context_c - {{ premise }}.context_n as group_c,
    {{ known }}.group_in_premise, {{ known }}.premise_rows, {{ known }}.group_in_context,
    {{ _rates(standard, context, _implied_adverse(premise, known), _implied_rows(premise, known), _scale(known)) }}
{%- endmacro %}

{% macro _name_and_counts(words, context, premise) -%}
    case when {{ premise }}.size = {{ context }}.size then 'direct' else 'indirect' end as kind,
    {{ renamed(words, "context", "context", context) }}, {{ renamed(words, "context", "premise", premise) }},
    {{ context }}.size, {{ premise }}.size as premise_size,
    {{ context }}.context_n, {{ context }}.context_c, {{ premise }}.context_n as premise_n, {{ premise }}.context_c as premise_c
{%- endmacro %}

{# Without a reference, the adverse rows that a bound leaves out are put down to the control rows. #}
{% macro _rates(standard, context, group_adverse, group_rows, scale) -%}
    {{ scale }} as scale,
    {{ group_adverse }} as group_rate_c,
    {{ group_rows }} as group_rate_n,
    {{ context_rate(standard, context) }},
    {% if standard.by_reference %}
    {{ context }}.control_wc as control_rate_c,
    {{ context }}.control_wn as control_rate_n
    {% else %}
    {{ scale }} * ({{ context }}.group_wc + {{ context }}.control_wc) - {{ group_adverse }} as control_rate_c,
    {{ scale }} * ({{ context }}.group_wn + {{ context }}.control_wn) - {{ group_rows }} as control_rate_n
    {% endif %}
{%- endmacro %}

{% macro _group_rows(context) %}{{ context }}.group_wn{% endmacro %}

{% macro _group_adverse(context, premise) -%}
    case when {{ premise }}.size = {{ context }}.size then {{ context }}.group_wc else {{ bound(premise) }} end
{%- endmacro %}

{% macro _scale(known) %}cast({{ known }}.premise_rows as decimal(38, 0)){% endmacro %}

{% macro _implied_rows(premise, known) -%}
    cast({{ known }}.group_in_context as decimal(38, 0)) * {{ premise }}.context_wn
{%- endmacro %}

{% macro _implied_adverse(premise, known) -%}
    (cast({{ known }}.group_in_premise as decimal(38, 0)) * {{ premise }}.context_wn
        - {{ _scale(known) }} * ({{ premise }}.context_wn - {{ premise }}.context_wc))
{%- endmacro %}

{# A rule passes if it has no adverse row, or nobody to be compared with. #}
{% macro past_alpha(standard) -%}
    (group_rate_c > 0 and {{ standard.against }}_rate_n > 0 and {{ standard.excess }} >= {{ standard.least_excess }})
{%- endmacro %}

{# Whether so many adverse rows among so many rows reach the least confidence, exactly. #}
{% macro confident(standard, adverse, rows) -%}
    cast({{ adverse }} as decimal(38, 0)) * {{ standard.confidence_per }} >= cast({{ rows }} as decimal(38, 0)) * {{ standard.confidence }}
{%- endmacro %}

{# Whether a row of findings/rules.sql has the support and confidence to be a direct rule. #}
{% macro frequent(standard) -%}
    ({{ "group_c" if standard.support_is_adverse else "group_n" }} >= support{{ " or size = 0" if standard.always_tests_overall }}) and {{ confident(standard, "group_wc", "group_wn") }}
{%- endmacro %}

{# The group's adverse rate, less the rate that it is compared with. #}
{% macro gap(standard) -%}
    (cast(group_rate_c as double) / cast(group_rate_n as double)
        - cast({{ standard.against }}_rate_c as double) / cast({{ standard.against }}_rate_n as double))
{%- endmacro %}

{# The group's adverse decisions beyond those at that rate, to a tenth. #}
{% macro affected(standard) -%}
    floor(0.5e0 + 10 * group_n * {{ gap(standard) }}) / 10
{%- endmacro %}

{# Whether a leading finding accounts for a finding: that is about the same group or a part of it, in the
   same context or a narrower one, through the same proxy or a narrower one, and its gap is at most half
   as wide again. The twin of leading._accounts_for. #}
{% macro accounts_for(standard, leader) -%}
    (kind = '{{ leader.kind }}' and group_id in ({{ leader.groups | literal }})
        and {{ has_all(leader.context, "context") }} and {{ has_all(leader.premise, "premise") }}
        and {{ gap(standard) }} <= {{ leader.widest_gap | literal }})
{%- endmacro %}

{# The name of the cause that a finding is given to, or null: that of the first Claim that it fits. #}
{% macro cause_of(claims) -%}
    case
        {% for claim in claims %}
        when group_id in ({{ claim.groups | literal }}) and {{ has_all(claim.in_premise, "premise") }}
            and not {{ has_any(claim.not_in_premise, "premise") }} and not {{ has_any(claim.not_in_context, "context") }}
            then {{ claim.cause | literal }}
        {% endfor %}
        when false then cast(null as varchar)
    end
{%- endmacro %}

{# A rule in words, for the change log. #}
{% macro reason(groups, labels) -%}
    concat({{ group_label(groups) }},
        ' among ' || nullif({{ spelled(labels, "context") }}, ''),
        ' through ' || nullif({{ spelled(labels, "premise", less="context") }}, ''))
{%- endmacro %}
