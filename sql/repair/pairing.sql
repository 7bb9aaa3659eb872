{# A macro that joins two versions of a table, as `earlier` and `later`, by key or else by order. #}
{% macro paired(before, after, key) -%}
    {%- if key -%}
    {{ before.rows }} as earlier
    join {{ after.rows }} as later on cast(earlier.c{{ key[0].position }} as varchar) = cast(later.c{{ key[1].position }} as varchar)
    {%- else -%}
    (select *, row_number() over (order by row_id) as turn from {{ before.rows }}) as earlier
    join (select *, row_number() over (order by row_id) as turn from {{ after.rows }}) as later on earlier.turn = later.turn
    {%- endif -%}
{%- endmacro %}
