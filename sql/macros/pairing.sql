{# Joins two versions of a table, as `earlier` and `later`, by key or else by order.
   `pairing` has the rows of both, and the position of the key in each, or none. #}
{% macro paired(pairing) -%}
    {%- if pairing.earlier_key is not none -%}
    {{ pairing.earlier }} as earlier
    join {{ pairing.later }} as later
        on cast(earlier.c{{ pairing.earlier_key }} as varchar) = cast(later.c{{ pairing.later_key }} as varchar)
    {%- else -%}
    (select *, row_number() over (order by row_id) as turn from {{ pairing.earlier }}) as earlier
    join (select *, row_number() over (order by row_id) as turn from {{ pairing.later }}) as later on earlier.turn = later.turn
    {%- endif -%}
{%- endmacro %}
