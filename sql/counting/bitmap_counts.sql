{# In: candidates, blocks, bitmaps, length, slots. Out: candidate, group_bits, n, c.
   The inputs are too small for an engine to share out by itself, so the work is given in parts.
   Outer joins keep their order, in which only the small bitmaps are ever hashed. #}
{% set parts = 4 if candidates.rows > 5000 else 1 %}
{% for part in range(parts) %}
select candidate, group_bits, cast(sum(n) as bigint) as n, cast(sum(n * adverse) as bigint) as c
from (
    select candidate, blocks.group_bits, blocks.adverse,
        blocks.weight * cast(0
            {% for slot in range(slots) %}
            + cast(bit_count({% for n in range(1, length + 1) %}m{{ n }}.b{{ slot }}{{ " & " if not loop.last }}{% endfor %}) as smallint)
            {% endfor %}
        as bigint) as n
    from (select * from {{ candidates }} where candidate > {{ candidates.rows * part // parts }} and candidate <= {{ candidates.rows * (part + 1) // parts }}) as candidates
    cross join {{ blocks }} as blocks
    {% for n in range(1, length + 1) %}
    left join {{ bitmaps }} as m{{ n }} on m{{ n }}.item = i{{ n }} and m{{ n }}.block = blocks.block
    {% endfor %}
) as shared
group by candidate, group_bits
having sum(n) <> 0 or sum(n * adverse) <> 0
{{ "union all" if not loop.last }}
{% endfor %}
