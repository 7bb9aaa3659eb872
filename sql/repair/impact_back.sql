{# One step of the sweep, run backwards. A state row's impact is the weight of all the contexts that
   it can still reach: those without this column's item, and those with it.
   In: state, later (the next state's impacts, or none at the end), weights (the words, weight), guide, layout, step.
   Out: the words, impact. #}
{% from "macros/words.sql" import has_any, same, words %}
{% set has_item = has_any(step.column, "state.w") %}
select {{ words(layout, "state.w") }},
    case when {{ has_item }} then coalesce(here.weight, 0) else 0 end
    {% if later %}
    + coalesce(without_item.impact, 0)
    + case when {{ has_item }} then coalesce(with_item.impact, 0) else 0 end
    {% endif %}
    as impact
from {{ state }} as state
left join (select * from {{ weights }} where {{ has_any(step.column) }}) as here
    on {{ same(layout, "state.w", "here.w", step.decided) }}
{% if later %}
left join {{ later }} as without_item on {{ same(layout, "state.w", "without_item.w", step.others) }}
left join (select * from {{ guide }} where {{ has_any(step.column) }}) as kept
    on {{ same(layout, "state.w", "kept.w", step.decided) }}
left join (select * from {{ later }} where {{ has_any(step.column) }}) as with_item
    on {% for word in layout.words %}(state.w{{ word }} & r{{ word }}) = with_item.w{{ word }}{{ " and " if not loop.last }}{% endfor %}

{% endif %}
