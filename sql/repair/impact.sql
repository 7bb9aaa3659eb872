{# The impact count: the weight of all the contexts that a profile lies in. #}
{% from "macros/item_bits.sql" import bits, has_any, renamed, same_within, size %}

-- name: audited
-- The contexts of an audit, each of weight 1.
{# In: counts, words. #}
select distinct {{ bits(words) }}, 1 as weight from {{ counts }}

-- name: short
-- The contexts of at most so many items.
{# In: contexts, words, most. #}
select * from {{ contexts }} where {{ size(words, "item_bits") }} <= {{ most }}

-- name: start
-- The distinct profiles whose impact is wanted.
{# In: units, words, name (the units' name for those). #}
select distinct {{ renamed(words, name, "item_bits") }}, 0 as group_bits from {{ units }}

-- name: step_back
-- One step of the sweep, run backwards. A state row's impact is the weight of all the contexts that
-- it can still reach: those without this column's item, and those with it.
{# In: state, later (the next state's impacts, or none at the end), weights, known_contexts, words, step.
   Out: the item bits, impact. #}
select {{ bits(words, "state.item_bits") }},
    case when {{ has_any(step.column, "state.item_bits") }} then coalesce(here.weight, 0) else 0 end
    {% if later %}
    + coalesce(without_item.impact, 0)
    + case when {{ has_any(step.column, "state.item_bits") }} then coalesce(with_item.impact, 0) else 0 end
    {% endif %}
    as impact
from {{ state }} as state
left join (select * from {{ weights }} where {{ has_any(step.column) }}) as here
    on {{ same_within(step.decided, "state.item_bits", "here.item_bits") }}
{% if later %}
left join {{ later }} as without_item on {{ same_within(step.others, "state.item_bits", "without_item.item_bits") }}
left join (select * from {{ known_contexts }} where {{ has_any(step.column) }}) as kept
    on {{ same_within(step.decided, "state.item_bits", "kept.item_bits") }}
left join (select * from {{ later }} where {{ has_any(step.column) }}) as with_item
    on {% for word in words %}(state.item_bits_{{ word }} & reachable_{{ word }}) = with_item.item_bits_{{ word }}{{ " and " if not loop.last }}{% endfor %}

{% endif %}
