{# The next rule of a pass that is still past alpha and not explained, with the counts of its explanation.
   In: counted (the queue, counted again), watched, after (the last turn), terms. Out: at most one row. #}
{% from "macros/rule.sql" import past_alpha %}
{% from "macros/words.sql" import renamed, same %}
{% set layout, p = terms.layout, terms.settings.p %}
select counted.*, explanation_n, explanation_c
from {{ counted }} as counted
join (select group_id as e_group, {{ renamed(layout, "w", "v") }}, context_n as explanation_n, context_c as explanation_c from {{ watched }}) as explanations
    on e_group = {{ "0" if terms.background else "group_id" }} and {{ same(layout, "v", "e") }}
where turn > {{ after }} and {{ past_alpha(terms) }}
    and ({{ same(layout, "e", "w") }} or cast(explanation_c as decimal(38, 0)) * group_n * {{ p.denominator }}
        < cast(group_c as decimal(38, 0)) * explanation_n * {{ p.numerator }})
order by turn
limit 1
