{# The findings of one pass of a published method, in the order of treatment: redlining rules first,
   and within each kind the furthest past alpha first.
   In: findings, terms, kinds. Out: turn, the rule's name, its betas, e (the words of its best
   explanation, or else of its context), reason. #}
{% from "macros/rule.sql" import value %}
{% from "macros/words.sql" import rule_name %}
{% from "repair/reason.sql" import reason %}
{% set layout = terms.layout %}
select row_number() over (
        order by kind desc, floor(1e9 * {{ value(terms) }}) {{ "asc" if terms.settings.measure.falls else "desc" }} nulls first, {{ rule_name(layout) }}
    ) as turn,
    {{ rule_name(layout) }}, k_ax, k_x, k_ab,
    {% for word in layout.words %}
    {{ "coalesce(e%d, w%d)" % (word, word) if terms.settings.explained_by else "w%d" % word }} as e{{ word }},
    {% endfor %}
    {{ reason(terms) }} as reason
from {{ findings }}
where counted and kind in ({{ kinds | literal }})
