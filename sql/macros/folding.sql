{# A macro for whether a leading finding accounts for a row of findings.sql: the row is about the same
   group or a part of it, in the same context or a narrower one, through the same proxy or a narrower
   one, and its gap in adverse rates is at most half as wide again. The twin of story._accounts_for. #}
{% from "macros/words.sql" import has_items %}
{% macro gap(terms) -%}
    {%- set against = terms.settings.measure.against -%}
    (cast(group_rate_c as double) / cast(group_rate_n as double) - cast({{ against }}_rate_c as double) / cast({{ against }}_rate_n as double))
{%- endmacro %}

{% macro accounts_for(leader, terms) -%}
    (kind = '{{ leader.kind }}' and group_id in ({{ leader.groups | literal }})
        and {{ has_items(leader.context, "w") }} and {{ has_items(leader.premise, "x") }}
        and {{ gap(terms) }} <= {{ leader.widest_gap | literal }})
{%- endmacro %}
