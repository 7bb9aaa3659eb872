{# In: rows, columns (typed numbers, or dates), dates (their formats).
   Out: place, and what its cells lose when they are read as numbers: 'digits', 'time' or null. #}
{% from "macros/reading.sql" import text %}
{% for column in columns %}
{% set c, floats = "c%d" % column.field.position, column.field.sql_type.upper().startswith("DOUBLE") %}
select {{ column.field.position }} as place, min(case
    {% if floats %}
    when lower(cell) <> 'nan' then 'digits'
    {% elif column.format in dates %}
    when regexp_matches(cell, 'infinity') then 'digits'
    when regexp_matches(cell, '[0-9]:[0-9]') and not regexp_matches(cell, '[ Tt]0?0:00(:00([.]0+)?)?($|[^:.0-9])') then 'time'
    {% else %}
    when length(trim(replace(cell, '.', ''), '-0')) > 15 then 'digits'
    {% endif %}
    end) as lost
from (
    select {{ text(column.field) }} as cell
    from (select distinct {{ c }} from {{ rows }}{{ " where abs(%s) >= 1e300" % c if floats }}) as own_values
) as cells{{ " union all" if not loop.last }}
{% endfor %}
