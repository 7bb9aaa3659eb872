{% from "macros/domains.sql" import values %}
-- name: rounded
-- Find the columns whose cells lose something when they are read as numbers.
{# In: rows, texts (the SQL of each column's text, by place), floats and dates (places).
   Out: place, lost ('digits', 'time' or null). #}
{% for place, text in texts.items() %}
select {{ place }} as place, min(case
    {% if place in floats %}
    when lower(cell) <> 'nan' then 'digits'
    {% elif place in dates %}
    when regexp_matches(cell, 'infinity') then 'digits'
    when regexp_matches(cell, '[0-9]:[0-9]') and not regexp_matches(cell, '[ Tt]0?0:00(:00([.]0+)?)?($|[^:.0-9])') then 'time'
    {% else %}
    when length(trim(replace(cell, '.', ''), '-0')) > 15 then 'digits'
    {% endif %}
    end) as lost
from (
    select {{ text }} as cell
    from (select distinct c{{ place }} from {{ rows }}{% if place in floats %} where abs(c{{ place }}) >= 1e300{% endif %}) as stored_values
) as cells{{ " union all" if not loop.last }}
{% endfor %}

-- name: sizes
-- Count each column's distinct values, and the numbers and empty values among them.
{# In: codes (domain.sql). Out: place, distinct_values, numbers, empties. #}
select place, count(*) as distinct_values, count(number) as numbers, count(*) filter (where folded = '') as empties
from {{ codes }}
where is_main_spelling
group by place

-- name: commonest
-- List a column's commonest values, leaving out the empty one.
{# In: domain. Out: shown, number, row_count, filled_rows (the rows that have any value). #}
select shown, number, row_count, cast(sum(row_count) over () as bigint) as filled_rows
from {{ values(domain) }} as domain_values
where coalesce(folded, '?') <> ''
order by rarity
limit 5

-- name: one_class
-- Count a sensitive column's values as if the whole table were one class.
{# In: domain. Out: class, code_<position>, row_count. #}
select 0 as class, code as {{ domain.code }}, row_count from {{ values(domain) }} as domain_values
