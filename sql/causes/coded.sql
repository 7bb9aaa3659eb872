-- The table that the model is fitted on: the profiles that it can tell apart, each with its codes.
{# In: profiles, blocks, masks (the item bits of the model's columns), by_row (whether to keep row_id),
       counts, keys (how many columns come before those). Out: group_bits, the item bits, each block's code and number, n, c, trials, events. #}
{% from "macros/counts.sql" import first, totals %}
{% from "macros/item_bits.sql" import masked %}
with coded as (
    select group_bits, {{ masked(masks) }}{{ ", row_id" if by_row }}
        {% for block in blocks %}
        , cast({{ block.code }} as integer) as code_{{ block.id }}
        {% if block.number %}
        , {{ block.number }} as number_{{ block.id }}
        {% endif %}
        {% endfor %}
        {{ totals(counts) }}
    from {{ profiles }} as profiles
    group by {{ first(keys) }}
)
{% if "wn" in counts %}
-- Survey weights add no evidence: they are scaled to add up to Kish's effective sample.
select coded.*, wn * per_weight as trials, wc * per_weight as events
from coded cross join (select cast(sum(wn) as double) / sum(ww) as per_weight from coded) as kish
{% else %}
select *, cast(n as double) as trials, cast(c as double) as events from coded
{% endif %}
