{# A Match as a predicate on the user's own column. In: match, column, name (the column's, quoted). #}
{% from "macros/reading.sql" import number %}
{% set text %}{% if column.field.storage == "text" %}{{ name }}{% else %}CAST({{ name }} AS VARCHAR){% endif %}{% endset %}

{% macro compared(operator, bound) -%}
    {%- if column.format == "native" -%}
        {{ name }} {{ operator }} {{ column.show(bound) }}
    {%- elif column.format == "date" and bound < 1e300 -%}
        CAST({{ name }} AS DATE) {{ operator }} DATE '{{ column.show(bound) }}'
    {%- elif column.format == "date" -%}
        {{ name }} IS NOT NULL
    {%- elif column.format == "plain" -%}
        TRY_CAST({{ text }} AS DOUBLE) {{ operator }} {{ column.show(bound) }}
    {%- else -%}
        {{ number(text, column.format, column.first_year) }} {{ operator }} {{ bound | literal }}
    {%- endif -%}
{%- endmacro %}

{% macro among(spellings) -%}
    {{ text }} {% if spellings | length == 1 %}= {{ spellings | literal }}{% else %}IN ({{ spellings | literal }}){% endif %}
{%- endmacro %}

{% set test -%}
    {%- for operator, bound in match.bounds -%}
        {{ " AND " if not loop.first }}{{ compared(operator, bound) }}
    {%- else -%}
        {{ among(column.spellings.get(match.text) or [match.text]) }}
    {%- endfor -%}
    {%- for code in column.markers.numbers if match.is_range and match.holds(none, code) %} AND {{ compared("!=", code) }}{% endfor -%}
{%- endset %}
{% if match.negated %}
TRIM(CAST({{ name }} AS VARCHAR)) <> ''
    {%- if match.bounds or match.text %} AND ({{ test }}) IS NOT TRUE{% endif %}
    {%- if column.markers.spellings %} AND NOT {{ among(column.markers.spellings) }}{% endif %}
    {%- for code in column.markers.unknown_numbers %} AND ({{ compared("=", code) }}) IS NOT TRUE{% endfor %}
{% elif column.bands_in(match) %}
({{ test }} OR {{ among(column.band_spellings(match)) }})
{% else %}
{{ test }}
{% endif %}
