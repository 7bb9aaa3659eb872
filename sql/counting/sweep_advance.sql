-- The other half of a step: each row goes on without this column's item, and also with it if that
-- context was kept and may grow. A row with no undecided item has been counted, and leaves.
{# In: state, tally or known_contexts, words, step, counts, length_masks, max_length,
       only_bits (the group_bits of every row, or none if they differ). Out: the next state. #}
{% from "macros/counts.sql" import first, totals %}
{% from "macros/item_bits.sql" import count_items, has_any, masked, same_within %}
{% set keys = words | length + (1 if only_bits is none else 0) %}
select {{ masked(step.others) }},
    {% if only_bits is not none %}cast({{ only_bits }} as bigint) as {% endif %}group_bits{{ totals(counts) }}
from {{ state }}
where {{ has_any(step.undecided) }}
group by {{ first(keys) }}

union all

{% if known_contexts %}
select *
from (
    select {% for word in words %}state.item_bits_{{ word }} & reachable_{{ word }} as item_bits_{{ word }}, {% endfor %}

        {% if only_bits is not none %}cast({{ only_bits }} as bigint) as {% endif %}group_bits{{ totals(counts) }}
    from {{ state }} as state
    join (select * from {{ known_contexts }} where {{ has_any(step.column) }} and {{ has_any(step.undecided, "reachable") }}) as kept
        on {{ same_within(step.decided, "state.item_bits", "kept.item_bits") }}
    where {{ has_any(step.column, "state.item_bits") }}
    group by {{ first(keys) }}
) as narrowed
where {{ has_any(step.undecided) }}
{% else %}
select state.*
from {{ state }} as state
semi join (select * from {{ tally }} where {{ count_items(length_masks) }} < {{ max_length }} or {{ step.free | literal }}) as kept
    on {{ same_within(step.decided, "state.item_bits", "kept.item_bits") }}
where {{ has_any(step.column, "state.item_bits") }} and {{ has_any(step.undecided, "state.item_bits") }}
{% endif %}
