{# For each item, the rows that have it, as bits. A profile's adverse rows and its others are each
   split into powers of two, so that every bit of a block stands for the same number of like rows.
   In: profiles, layout, items, planes (the binary digits of a count), bits, slots.
   Out: item, block, group_bits, adverse, weight, and the words b0, b1, ... #}
with parts as (
    select *, case when adverse = 1 then c else n - c end as amount
    from {{ profiles }} as profiles cross join (values (0), (1)) as decisions (adverse)
),
units as (
    select parts.*, case when amount < 0 then -plane else plane end as weight
    from parts
    cross join (values {% for plane in range(planes) %}({{ 2 ** plane }}){{ ", " if not loop.last }}{% endfor %}) as planes (plane)
    where amount <> 0 and abs(amount) & plane <> 0
),
seated as materialized (
    select *, cast(1 as bigint) << cast(seat % {{ bits }} as integer) as row_bit
    from (select *, row_number() over (order by group_bits, adverse, weight) - 1 as seat, dense_rank() over (order by group_bits, adverse, weight) as kind from units) as lined
),
placed as (
    select *, cast(floor(seat / {{ bits * slots }}) + kind as integer) as block, cast(floor(seat / {{ bits }}) as integer) % {{ slots }} as slot
    from seated
),
blocks as (
    select distinct block, group_bits, adverse, weight from placed
),
words as (
    {% for word in layout.words %}
    select block, slot, {{ word }} as word, w{{ word }} & mask as item_bit, bit_or(row_bit) as held
    from placed
    cross join (values {% for column in layout.columns if word in column.masks %}({{ column.masks[word] }}){{ ", " if not loop.last }}{% endfor %}) as masks (mask)
    group by 1, 2, 4
    {{ "union all" if not loop.last }}
    {% endfor %}
)
select item, block, group_bits, adverse, weight
    {% for slot in range(slots) %}, bit_or(case when slot = {{ slot }} then held else 0 end) as b{{ slot }}{% endfor %}

from words join {{ items }} as items using (word, item_bit) join blocks using (block)
group by item, block, group_bits, adverse, weight
