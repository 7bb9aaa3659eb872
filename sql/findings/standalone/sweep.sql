{# The exported audit's own sweep, as a chain of CTEs. #}
{% from "macros/counts.sql" import first, totals %}
{% from "macros/item_bits.sql" import bits %}

-- name: start
-- Each profile, with the share of its group's support that one of its rows makes up.
{# In: words, counts. #}
select {{ bits(words, "item_label") }}, itemized.group_bits, 0 as size, coalesce(1e0 / least_support, 0) as share, {{ counts | join(", ") }}
from itemized
left join (select group_bits, min(support) as least_support from members group by group_bits) as least_supports
    on least_supports.group_bits = itemized.group_bits

-- name: step
-- Each row goes on without one column's item, and also with it if that context could reach some support.
{# In: state, words, decided (the words so far), word (the last of them), counts, max_length. #}
with reached as (
    select *, sum(n * share) over (partition by {{ bits(decided, "item_label") }}) as reach from {{ state }}
)
select
    {% for other in words %}
    {% if other == word %}case when kept = 1 then item_label_{{ word }} else '' end as {% endif %}item_label_{{ other }},
    {% endfor %}
    group_bits, size + kept as size, share{{ totals(counts) }}
from reached
join (select 0 as kept union all select 1) as choices
    on kept = 0 or item_label_{{ word }} <> '' and size < {{ max_length }} and reach > 0.999999e0
group by {{ first(words | length + 3) }}
