{# The notation of the exported audit, which must find values that appear after it was written.
   There a word is the label of one column's item, or ''. Each macro is as in item_bits.sql. #}
{% set ITEMS = "item_label" %}

{% macro size(words, name) -%}
    (0{% for word in words %} + case when {{ name }}_{{ word }} = '' then 0 else 1 end{% endfor %})
{%- endmacro %}

{% macro subset(words, small, large) -%}
    {% for word in words %}{{ small }}_{{ word }} in ('', {{ large }}_{{ word }}){{ " and " if not loop.last }}{% endfor %}
{%- endmacro %}

{% macro anchor(words) -%}
    {% for word in words %}'' as anchor_{{ word }}{{ ", " if not loop.last }}{% endfor %}
{%- endmacro %}

{% macro group_label(groups) -%}
    group_id
{%- endmacro %}

{% macro spelled(labels, name, less=none) -%}
    concat_ws(' & ', cast(null as varchar)
        {%- for word in labels %}, nullif({{ name }}_{{ word }}, {% if less %}{{ less }}_{{ word }}{% else %}''{% endif %}){% endfor %})
{%- endmacro %}
