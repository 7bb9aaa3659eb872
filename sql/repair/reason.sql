{# A macro that names a rule in words, for the change log. #}
{% from "macros/words.sql" import group_label, spelled %}
{% macro reason(terms) -%}
    concat({{ group_label(terms) }},
        ' among ' || nullif({{ spelled(terms.layout, "w") }}, ''),
        ' through ' || nullif({{ spelled(terms.layout, "x", less="w") }}, ''))
{%- endmacro %}
