{# A unit is some rows that nothing can tell apart, and so are equally good to change. `unit` is a UnitColumns. #}
{% from "macros/item_bits.sql" import encoded %}

{# The columns that say which unit a row of columns/rows.sql is in. An unknown rank comes last. #}
{% macro unit_columns(unit) -%}
    {{ encoded(unit.encoding) }},
    {% if unit.frequent_encoding %}
    {{ encoded(unit.frequent_encoding, "frequent_bits") }},
    {% endif %}
    {% if unit.rank %}
    coalesce({{ unit.rank }}, -1e301) as rank_value,
    {% endif %}
    group_bits, adverse
{%- endmacro %}

{# Whether a row has all these bits, which are given by the name of their column. #}
{% macro has_bits(bits) -%}
    (true{% for name, mask in bits.items() if mask %} and ({{ name }} & {{ mask }}) = {{ mask }}{% endfor %})
{%- endmacro %}
