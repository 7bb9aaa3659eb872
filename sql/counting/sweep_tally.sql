-- Half a step of the sweep: count the contexts that end in this step's column.
-- A row of the state is a context (its decided bits) with the items that it may still take on.
{# In: state, words, step, counts, and what to keep: `members` keeps the contexts that reach the
       support in some group, and `known_contexts` keeps those that it lists.
   Out: the item bits, group_bits, and the counts. #}
{% from "macros/counts.sql" import first, totals %}
{% from "macros/item_bits.sql" import bits, has_any, masked, same %}
with contexts as materialized (
    select {{ masked(step.decided) }}, group_bits{{ totals(counts) }}
    from {{ state }}
    where {{ has_any(step.column) }}
    group by {{ first(words | length + 1) }}
),
kept as (
    {% if known_contexts %}
    select {{ bits(words) }} from {{ known_contexts }} where {{ has_any(step.column) }}
    {% else %}
    select {{ bits(words) }}
    from contexts join {{ members }} using (group_bits)
    group by {{ bits(words) }}, group_id, least_rows
    having sum(n) >= least_rows
    {% endif %}
)
select contexts.*
from contexts semi join kept on {{ same(words, "contexts.item_bits", "kept.item_bits") }}
