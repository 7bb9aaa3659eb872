{# Half a step of the sweep: count the contexts that end in this step's column.
   A row of the state is a context (its decided bits) with the items that it may still take on.
   In: state, layout, step, counts, and what to keep: members (members.sql) keeps the
       contexts that reach the support in some group, and guide (sweep_guide.sql) keeps those that it lists.
   Out: the words, group_bits, and the counts. #}
{% from "macros/counts.sql" import totals %}
{% from "macros/words.sql" import first, has_any, masked, same, words %}
with contexts as materialized (
    select {{ masked(step.decided) }}, group_bits{{ totals(counts) }}
    from {{ state }}
    where {{ has_any(step.column) }}
    group by {{ first(layout.words | length + 1) }}
),
kept as (
    {% if guide %}
    select {{ words(layout) }} from {{ guide }} where {{ has_any(step.column) }}
    {% else %}
    select {{ words(layout) }}
    from contexts join {{ members }} using (group_bits)
    group by {{ words(layout) }}, group_id, least_rows
    having sum(n) >= least_rows
    {% endif %}
)
select contexts.*
from contexts semi join kept on {{ same(layout, "contexts.w", "kept.w") }}
