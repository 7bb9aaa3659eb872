{# Macros for the count columns: n (rows) and c (adverse rows), and with survey weights
   wn and wc (their weight) and ww (the sum of squared weights). #}

{# The counts of a group of rows of rows.sql. #}
{% macro count_rows(roles) -%}
    {%- if roles.weight and not roles.survey_scale -%}
        cast(sum(weight) as bigint) as n, cast(sum(weight * adverse) as bigint) as c
    {%- else -%}
        count(*) as n, cast(sum(adverse) as bigint) as c
    {%- endif -%}
    {%- if roles.survey_scale -%}
        , cast(sum(weight) as bigint) as wn, cast(sum(weight * adverse) as bigint) as wc
        , sum(cast(weight as double) * weight) as ww
    {%- endif -%}
{%- endmacro %}

{% macro total(count) -%}
    {{ "sum(ww)" if count == "ww" else "cast(sum(%s) as bigint)" % count }}
{%- endmacro %}

{# Counts added up again. #}
{% macro totals(counts) -%}
    {% for count in counts %}, {{ total(count) }} as {{ count }}{% endfor %}
{%- endmacro %}
