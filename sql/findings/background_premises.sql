{# The background rules X -> A that are known: beta2 * n(X) reaches the support.
   In: known (rules.sql on a background, or the given rules), rules (the table's own), terms.
   Out: group_id, support, the words x, premise_size, k_ax, k_x, and for given rules w, size and k_ab;
        strong (whether beta2 + gamma > 1) and frequent (whether X -> C is). #}
{% from "macros/rule.sql" import confident %}
{% from "macros/words.sql" import length, renamed, same, words %}
{% set layout, given = terms.layout, terms.background.rules %}
{% set w = "w" if terms.roles.survey_scale else "" %}
with stated as (
    {% if given %}
    select *, {{ length(layout.all_masks) }} as size from {{ known }}
    {% else %}
    select group_id, support, {{ renamed(layout, "w", "x") }}, group_n as k_ax, context_n as k_x from {{ known }} where size > 0
    {% endif %}
)
select stated.*, x.size as premise_size,
    cast(k_ax as decimal(38, 0)) * x.context_{{ w }}n > cast(k_x as decimal(38, 0)) * (x.context_{{ w }}n - x.context_{{ w }}c) as strong,
    x.context_c >= stated.support and {{ confident(terms, "x.context_%sc" % w, "x.context_%sn" % w) }} as frequent
from stated join {{ rules }} as x on {{ same(layout, "x.w", "stated.x") }}
where cast(k_ax as decimal(38, 0)) * x.context_n >= cast(k_x as decimal(38, 0)) * stated.support
