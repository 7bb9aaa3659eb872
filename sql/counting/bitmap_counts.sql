{% from "macros/item_bits.sql" import bits %}

-- name: blocks
-- Each block of the bitmaps once, with what its rows have in common.
{# In: bitmaps. #}
select distinct block, group_bits, adverse, weight from {{ bitmaps }}

-- name: shared_rows
-- A context's count is the number of row bits that its items share.
-- The inputs are too small for an engine to share out by itself, so the work is given in parts.
-- Outer joins keep their order, in which only the small bitmaps are ever hashed.
{# In: numbered (candidates), parts (the candidate before each, and its last), blocks, bitmaps, length, slots.
   Out: candidate, group_bits, n, c. #}
{% for before, last in parts %}
select candidate, group_bits, cast(sum(n) as bigint) as n, cast(sum(n * adverse) as bigint) as c
from (
    select candidate, blocks.group_bits, blocks.adverse,
        blocks.weight * cast(0
            {% for slot in range(slots) %}
            + cast(bit_count({% for n in range(1, length + 1) %}map_{{ n }}.row_bits_{{ slot }}{{ " & " if not loop.last }}{% endfor %}) as smallint)
            {% endfor %}
        as bigint) as n
    from (select * from {{ numbered }} where candidate > {{ before }} and candidate <= {{ last }}) as candidates
    cross join {{ blocks }} as blocks
    {% for n in range(1, length + 1) %}
    left join {{ bitmaps }} as map_{{ n }} on map_{{ n }}.item = item_{{ n }} and map_{{ n }}.block = blocks.block
    {% endfor %}
) as shared
group by candidate, group_bits
having sum(n) <> 0 or sum(n * adverse) <> 0
{{ "union all" if not loop.last }}
{% endfor %}

-- name: tally
-- The counts of the kept candidates, as the sweep gives them.
{# In: kept, counted, words. #}
select {{ bits(words) }}, group_bits, n, c from {{ kept }} join {{ counted }} using (candidate)
