-- The starts of some known contexts, for sweeping other rows over just those. Once a row has a context's
-- first items, it need only keep the items of the contexts that start that way, and so folds with many more rows.
{# In: contexts (item bits), words, steps. Out: the item bits of each start, and the bits that are reachable from it. #}
{% from "macros/counts.sql" import first %}
{% from "macros/item_bits.sql" import bits %}
with steps as (
    {% for step in steps %}
    select {% for word in words %}cast({{ step.column[word] }} as bigint) as column_{{ word }}, cast({{ step.decided[word] }} as bigint) as decided_{{ word }}{{ ", " if not loop.last }}{% endfor %}

    {{ "union all" if not loop.last }}
    {% endfor %}
)
select {% for word in words %}item_bits_{{ word }} & decided_{{ word }} as item_bits_{{ word }}, {% endfor %}

    {% for word in words %}bit_or(item_bits_{{ word }}) as reachable_{{ word }}{{ ", " if not loop.last }}{% endfor %}

from (select distinct {{ bits(words) }} from {{ contexts }}) as contexts
join steps on ({% for word in words %}(item_bits_{{ word }} & column_{{ word }}){{ " | " if not loop.last }}{% endfor %}) <> 0
group by {{ first(words | length) }}
