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

{% macro total(count, where=none) -%}
    {%- set sum = "coalesce(sum(%s) filter (where %s), 0)" % (count, where) if where else "sum(%s)" % count -%}
    {{ sum if count == "ww" else "cast(%s as bigint)" % sum }}
{%- endmacro %}

{# Counts added up again. #}
{% macro totals(counts) -%}
    {% for count in counts %}, {{ total(count) }} as {{ count }}{% endfor %}
{%- endmacro %}
