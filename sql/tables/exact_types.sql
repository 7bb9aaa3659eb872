{# For each text column, a numeric type that holds it with nothing lost, or null.
   In: table. Out: one row. #}
select
    {% for field in table.fields %}
    {% set c = "trim(c%d)" % field.position if field.storage == "text" else "cast(null as varchar)" %}
    case
        when bool_and(cast(try_cast({{ c }} as bigint) as varchar) is not distinct from {{ c }}) and count({{ c }}) > 0 then 'bigint'
        when bool_and(regexp_matches({{ c }}, '^-?(0|[1-9][0-9]*)([.][0-9]+)?$') and length({{ c }}) <= 15) then 'double'
    end as type{{ field.position }}{{ "," if not loop.last }}
    {% endfor %}
from {{ table.rows }}
