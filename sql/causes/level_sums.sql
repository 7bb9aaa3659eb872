-- How many rows have each code of each block, for each combination of protected conditions.
{# In: table (coded.sql), blocks. Out: block, code, group_bits, and the sums of LevelSums in their order. #}
{% from "macros/model.sql" import with_codes %}
with coded as (
    {{ with_codes(table, blocks) }}
)
{% for block in blocks %}
select {{ block.id }} as block, code_{{ block.id }} as code, group_bits,
    cast(sum(n) as double) as n, cast(sum(c) as double) as c, sum(trials) as trials, sum(events) as events,
    {% if block.number %}
    sum(trials * number_{{ block.id }}) as numbers, sum(trials * number_{{ block.id }} * number_{{ block.id }}) as squares
    {% else %}
    0e0 as numbers, 0e0 as squares
    {% endif %}
from coded
group by code_{{ block.id }}, group_bits
{{ "union all" if not loop.last }}
{% endfor %}
