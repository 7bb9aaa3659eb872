-- For each item, the rows that have it, as bits. A profile's adverse rows and its others are each
-- split into powers of two, so that every bit of a block stands for the same number of like rows.
{# In: profiles, column_masks (for each word, those of its columns), items, powers (of two), word_bits, slots.
   Out: item, block, group_bits, adverse, weight, and row_bits_0, row_bits_1, ... #}
with parts as (
    select *, case when adverse = 1 then c else n - c end as amount
    from {{ profiles }} as profiles cross join (values (0), (1)) as decisions (adverse)
),
units as (
    select parts.*, case when amount < 0 then -two_power else two_power end as weight
    from parts
    cross join (values {% for power in powers %}({{ power }}){{ ", " if not loop.last }}{% endfor %}) as powers (two_power)
    where amount <> 0 and abs(amount) & two_power <> 0
),
lined_up as (
    select *,
        row_number() over (order by group_bits, adverse, weight) - 1 as seat,
        dense_rank() over (order by group_bits, adverse, weight) as kind
    from units
),
seated as materialized (
    select *, cast(1 as bigint) << cast(seat % {{ word_bits }} as integer) as row_bit from lined_up
),
placed as (
    select *,
        cast(floor(seat / {{ word_bits * slots }}) + kind as integer) as block,
        cast(floor(seat / {{ word_bits }}) as integer) % {{ slots }} as slot
    from seated
),
blocks as (
    select distinct block, group_bits, adverse, weight from placed
),
by_item as (
    {% for masks in column_masks %}
    select block, slot, {{ loop.index0 }} as word, item_bits_{{ loop.index0 }} & mask as item_bit, bit_or(row_bit) as held
    from placed
    cross join (values {% for mask in masks %}({{ mask }}){{ ", " if not loop.last }}{% endfor %}) as masks (mask)
    group by 1, 2, 4
    {{ "union all" if not loop.last }}
    {% endfor %}
)
select item, block, group_bits, adverse, weight
    {% for slot in range(slots) %}
    , bit_or(case when slot = {{ slot }} then held else 0 end) as row_bits_{{ slot }}
    {% endfor %}
from by_item join {{ items }} as items using (word, item_bit) join blocks using (block)
group by item, block, group_bits, adverse, weight
