{# For each text column, a numeric type that holds it with nothing lost, or null.
   In: table, keep_apart (whether 1.1 and 1.10 must stay two values). Out: one row. #}
select
    {% for field in table.fields %}
    {% set c = "trim(c%d)" % field.position if field.storage == "text" else "cast(null as varchar)" %}
    case
        when bool_and(cast(try_cast({{ c }} as bigint) as varchar) is not distinct from {{ c }}) and count({{ c }}) > 0 then 'bigint'
        when bool_and(regexp_matches({{ c }}, '^-?(0|[1-9][0-9]*)([.][0-9]+)?$') and length({{ c }}) <= 15)
            {{ "and count(distinct %s) = count(distinct try_cast(%s as double))" % (c, c) if keep_apart }} then 'double'
    end as type{{ field.position }}{{ "," if not loop.last }}
    {% endfor %}
from {{ table.rows }}
