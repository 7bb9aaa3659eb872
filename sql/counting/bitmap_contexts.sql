{# The contexts that bitmaps count. Each is a numbered candidate, with its items as item_1, item_2, ... and as bits. #}
{% from "macros/item_bits.sql" import bits %}

-- name: grown
-- The contexts of one length whose every shorter part was kept.
{# In: kept (those one item shorter), items, length, words. Out: also place (the column of the last item). #}
with grown as (
    {% if length == 1 %}
    select item as item_1, place
        {% for word in words %}
        , case when word = {{ word }} then item_bit else 0 end as item_bits_{{ word }}
        {% endfor %}
    from {{ items }}
    {% else %}
    select {% for n in range(1, length) %}earlier.item_{{ n }}, {% endfor %}later.item_{{ length - 1 }} as item_{{ length }}, later.place
        {% for word in words %}
        , earlier.item_bits_{{ word }} | later.item_bits_{{ word }} as item_bits_{{ word }}
        {% endfor %}
    from {{ kept }} as earlier
    join {{ kept }} as later on {% for n in range(1, length - 1) %}later.item_{{ n }} = earlier.item_{{ n }} and {% endfor %}later.place > earlier.place
    {% endif %}
)
select cast(row_number() over (order by {{ bits(range(1, length + 1), "item") }}) as integer) as candidate, *
from grown
where true
    {% for dropped in range(1, length - 1) %}
    and exists (
        select 1 from {{ kept }} as part
        where true{% for n in range(1, length + 1) if n != dropped %} and part.item_{{ loop.index }} = grown.item_{{ n }}{% endfor %}

    )
    {% endfor %}

-- name: kept
-- The candidates that reach the support in some group.
{# In: numbered (candidates), counted, members. #}
select * from {{ numbered }}
where candidate in (
    select candidate
    from {{ counted }} join {{ members }} using (group_bits)
    group by candidate, group_id, least_rows
    having sum(n) >= least_rows
)

-- name: listed
-- Known contexts as candidates, without the empty one. A short one repeats its first item.
{# In: contexts (item bits), items, length, words. #}
with numbered as (
    select *, cast(row_number() over (order by {{ bits(words) }}) as integer) as candidate
    from (select distinct {{ bits(words) }} from {{ contexts }}) as contexts
    where false{% for word in words %} or item_bits_{{ word }} <> 0{% endfor %}

),
held as (
    {% for word in words %}
    select candidate, item
    from numbered join {{ items }} as items on word = {{ word }} and item_bits_{{ word }} & item_bit <> 0
    where item_bits_{{ word }} <> 0
    {{ "union all" if not loop.last }}
    {% endfor %}
),
in_order as (
    select candidate, item, row_number() over (partition by candidate order by item) as nth from held
),
listed as (
    select candidate
        {% for n in range(1, length + 1) %}
        , coalesce(min(case when nth = {{ n }} then item end), min(item)) as item_{{ n }}
        {% endfor %}
    from in_order
    group by candidate
)
select * from numbered join listed using (candidate)
