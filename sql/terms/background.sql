{% from "macros/counts.sql" import count_rows %}
-- name: share_range
-- The largest sum of the groups' shares in any row of a census, and the smallest share.
{# In: rows, shares (their columns), total (their sum). Out: one row. #}
select max({{ total }}) as largest, min(least({{ shares | join(", ") }})) as smallest
from {{ rows }}

-- name: shares_as_counts
-- Census shares as counts of people: each row once for each group, and once for everybody else.
{# In: rows, places (the table's columns), shares (each group's column, by its name), total (their sum), population.
   Out: the table's columns, then the group's name, then its people. #}
{% set group_place, people_place = places | length, places | length + 1 %}
{% for name, share in shares.items() %}
select row_id{% for place in places %}, c{{ place }}{% endfor %},
    {{ name | literal }} || '' as c{{ group_place }},
    {{ population }} * {{ share }} as c{{ people_place }}
from {{ rows }}
where {{ total }} is not null
union all
{% endfor %}
select row_id{% for place in places %}, c{{ place }}{% endfor %},
    cast(null as varchar) as c{{ group_place }},
    {{ population }} * greatest(0, 1 - ({{ total }})) as c{{ people_place }}
from {{ rows }}
where {{ total }} is not null

-- name: unmatched
-- The values of the table's key columns that the background lacks.
{# In: own and theirs (both columns/read_values.sql), places (the table's to the background's).
   Out: place, raw, number, shown (one text for all spellings), n. #}
select place, raw, number, coalesce(folded, cast(number as varchar)) as shown, cast(sum(n) as bigint) as n
from {{ own }} as own
where place in ({{ places | list | literal }}) and (folded <> '' or number is not null)
    and not exists (
        select 1 from {{ theirs }} as theirs
        where theirs.place = case own.place{% for place, other in places.items() %} when {{ place }} then {{ other }}{% endfor %} end
            and coalesce(theirs.folded, '') = coalesce(own.folded, '')
            and coalesce(theirs.number, 0) = coalesce(own.number, 0)
    )
group by place, raw, number, folded

-- name: commonest_unmatched
-- The commonest values that the background lacks, and how many it lacks in all.
{# In: unmatched, most. Out: place, raw, number, shown, value_rows, unmatched_values. #}
select place, min(raw) as raw, min(number) as number, shown, sum(n) as value_rows, count(*) over () as unmatched_values
from {{ unmatched }}
group by place, shown
order by value_rows desc, place, shown
limit {{ most }}

-- name: covered
-- Count the rows that have a key, and only keys that the background knows.
{# In: rows, weighting, has_key (a test), unmatched, and the keys to look for there: texts and numbers, by place.
   Out: one row of counts. #}
select {{ count_rows(weighting) }}
from {{ rows }}
where ({{ has_key }})
    {% for place, text in texts.items() %}
    and not exists (select 1 from {{ unmatched }} where place = {{ place }} and raw = {{ text }})
    {% endfor %}
    {% for place, number in numbers.items() %}
    and not exists (select 1 from {{ unmatched }} where place = {{ place }} and number = {{ number }})
    {% endfor %}
