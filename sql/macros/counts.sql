{# Macros for the count columns: n (rows) and c (adverse rows), and with survey weights
   wn and wc (their weight) and ww (the sum of squared weights). #}

{# The counts of a group of rows of columns/rows.sql. `weighting` is none, frequency or survey. #}
{% macro count_rows(weighting) -%}
    {%- if weighting == "frequency" -%}
        cast(sum(weight) as bigint) as n, cast(sum(weight * adverse) as bigint) as c
    {%- else -%}
        count(*) as n, cast(sum(adverse) as bigint) as c
    {%- endif -%}
    {%- if weighting == "survey" -%}
        , cast(sum(weight) as bigint) as wn, cast(sum(weight * adverse) as bigint) as wc
        , sum(cast(weight as double) * weight) as ww
    {%- endif -%}
{%- endmacro %}

{# One count, added up. All but ww are whole numbers. #}
{% macro total(count) -%}
    {% if count == "ww" %}sum(ww){% else %}cast(sum({{ count }}) as bigint){% endif %}
{%- endmacro %}

{% macro total_where(count, condition) -%}
    cast(coalesce(sum({{ count }}) filter (where {{ condition }}), 0) as {{ "double" if count == "ww" else "bigint" }})
{%- endmacro %}

{# Counts added up again. #}
{% macro totals(counts) -%}
    {% for count in counts %}, {{ total(count) }} as {{ count }}{% endfor %}
{%- endmacro %}

{# 1, 2, ...: the first columns of a select, for its GROUP BY. #}
{% macro first(count) -%}
    {{ range(1, count + 1) | join(", ") }}
{%- endmacro %}
