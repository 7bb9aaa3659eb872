{# In: contexts (the words), items, layout.
   Out: as bitmap_candidates.sql, without the empty context. A short one repeats its first item. #}
{% from "macros/words.sql" import words %}
with numbered as (
    select *, cast(row_number() over (order by {{ words(layout) }}) as integer) as candidate
    from (select distinct {{ words(layout) }} from {{ contexts }}) as contexts
    where false{% for word in layout.words %} or w{{ word }} <> 0{% endfor %}

),
held as (
    select candidate, item, row_number() over (partition by candidate order by item) as nth
    from (
        {% for word in layout.words %}
        select candidate, item from numbered join {{ items }} as items on word = {{ word }} and w{{ word }} & item_bit <> 0 where w{{ word }} <> 0
        {{ "union all" if not loop.last }}
        {% endfor %}
    ) as pairs
)
select *
from numbered
join (
    select candidate{% for n in range(1, layout.max_length + 1) %}, coalesce(min(case when nth = {{ n }} then item end), min(item)) as i{{ n }}{% endfor %}

    from held
    group by candidate
) as listed using (candidate)
