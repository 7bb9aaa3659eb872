{# Macros that make a cell's text or number fit to be compared. #}

{# Typographic and full-width characters as their plain twins. #}
{% macro plain(x) -%}
    case when regexp_matches({{ x }}, '[^ -~]') then translate({{ x }}, {{ TYPESET | literal }}, {{ UNTYPESET | literal }}) else {{ x }} end
{%- endmacro %}

{# The form in which text is compared: no case, no stray spaces. #}
{% macro fold(x) -%}
    lower(trim(regexp_replace(nfc_normalize({{ plain(x) }}), '[ \t\r\n\f\x00]+', ' ', 'g')))
{%- endmacro %}

{# NaN and infinity are no numbers. #}
{% macro finite(x) -%}
    case when abs({{ x }}) < 1e300 then {{ x }} end
{%- endmacro %}
