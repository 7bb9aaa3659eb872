{# A macro for the columns that say which unit a row of rows.sql is in. An unknown rank comes last. #}
{% from "macros/reading.sql" import filled %}
{% from "macros/words.sql" import encoded %}
{% macro unit_columns(pool) -%}
    {{ encoded(pool.terms.layout, pool.roles.columns) }},
    {% if pool.frequent %}
    {{ encoded(pool.frequent, pool.roles.columns, "f") }},
    {% endif %}
    {% if pool.rank %}
    coalesce(case when {{ filled(pool.roles.columns[pool.rank.name]) }} then number_{{ pool.rank.position }} end, -1e301) as rank_value,
    {% endif %}
    group_bits, adverse
{%- endmacro %}
