-- The values that could be markers or bands: some words, and each column's outermost numbers.
{# In: read_values, banded (the places that may hold bands),
       outermost (how many numbers at each end), texts and numbers (also wanted).
   Out: place, folded, number, raw, n, c: one row per spelling of a text, and one per number. #}
with counted as (
    select place, folded, number, case when number is null then raw end as raw,
        cast(sum(n) as bigint) as n, cast(sum(c) as bigint) as c
    from {{ read_values }}
    where number is not null
        or regexp_matches(folded, {{ MISSING | literal }})
        -- Beside a plus sign, a minus sign is a real value and no marker.
        or folded in ('+'{% for text in texts %}, {{ text | literal }}{% endfor %})
        {% if banded %}
        or place in ({{ banded | literal }}) and regexp_matches(folded, '[0-9]')
        {% endif %}
    group by 1, 2, 3, 4
),
ranked as (
    select *,
        row_number() over (partition by place order by number asc nulls last) as from_lowest,
        row_number() over (partition by place order by number desc nulls last) as from_highest
    from counted
)
select place, folded, number, raw, n, c
from ranked
where number is null
    or least(from_lowest, from_highest) <= {{ outermost }}
    {% if numbers %}
    or number in ({{ numbers | literal }})
    {% endif %}
