{# The lane that counts a sensitive value, from its row of domain.sql. The empty cell has the first
   to itself. Where values must share lanes, they take turns, or if `ranged` go with their neighbours. #}
{% macro lane(domain, ranged, alias, most) -%}
    {%- set first = 1 if domain.has_empty else 0 -%}
    {%- set lanes = [most, domain.values] | min - first -%}
    case when {{ alias }}.folded = '' then 0 else {{ first }} +
    {%- if ranged %}
        floor(({{ alias }}.code - {{ first }}) * {{ lanes }}e0 / {{ [domain.values - first, 1] | max }})
    {%- else %}
        (row_number() over (order by {{ alias }}.folded = '', {{ alias }}.rarity) - 1) % {{ [lanes, 1] | max }}
    {%- endif %} end
{%- endmacro %}
