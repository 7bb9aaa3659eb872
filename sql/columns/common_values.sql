-- Each column's commonest values, its blanks, and the values that were asked for.
{# In: read_values, most, texts, numbers.
   Out: place, folded, number, raw, n: one row per spelling. #}
with spelled as (
    select place, folded, number, raw, sum(n) as n
    from {{ read_values }}
    group by place, folded, number, raw
),
ranked as (
    select *, row_number() over (partition by place order by n desc, number, raw) as standing
    from spelled
)
select place, folded, number, raw, cast(n as bigint) as n
from ranked
where standing <= {{ most }}
    or folded in (''{% for text in texts %}, {{ text | literal }}{% endfor %})
    {% if numbers %}
    or number in ({{ numbers | literal }})
    {% endif %}
