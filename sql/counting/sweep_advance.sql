{# The other half of a step: each row goes on without this column's item, and also with it if that
   context was kept and may grow. A row with no undecided item has been counted, and leaves.
   In: state, tally or guide, layout, step, counts, group_bits (the only one, or none). Out: the next state. #}
{% from "macros/counts.sql" import totals %}
{% from "macros/words.sql" import first, has_any, length, masked, same %}
{% set only_cell = "" if group_bits is none else "cast(%d as bigint) as " % group_bits %}
select {{ masked(step.others) }}, {{ only_cell }}group_bits{{ totals(counts) }}
from {{ state }}
where {{ has_any(step.undecided) }}
group by {{ first(layout.words | length + (group_bits is none)) }}

union all

{% if guide %}
select *
from (
    select {% for word in layout.words %}state.w{{ word }} & r{{ word }} as w{{ word }}, {% endfor %}{{ only_cell }}group_bits{{ totals(counts) }}
    from {{ state }} as state
    join (select * from {{ guide }} where {{ has_any(step.column) }} and {{ has_any(step.undecided, "r") }}) as kept
        on {{ same(layout, "state.w", "kept.w", step.decided) }}
    where {{ has_any(step.column, "state.w") }}
    group by {{ first(layout.words | length + (group_bits is none)) }}
) as narrowed
where {{ has_any(step.undecided) }}
{% else %}
select state.*
from {{ state }} as state
semi join (select * from {{ tally }} where {{ length(layout.length_masks) }} < {{ layout.max_length }} or {{ step.free | literal }}) as kept
    on {{ same(layout, "state.w", "kept.w", step.decided) }}
where {{ has_any(step.column, "state.w") }} and {{ has_any(step.undecided, "state.w") }}
{% endif %}
