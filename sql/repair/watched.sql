{# The rows of rules.sql that the rules of a pass are judged by.
   In: queue, rules, terms. Out: those rows' names and counts, with their group's mask and barring. #}
{% from "macros/words.sql" import renamed, words %}
{% set layout = terms.layout %}
with needed as (
    {% for prefix in "wxe" %}
    select {{ "0" if terms.background else "group_id" }} as group_id, {{ renamed(layout, prefix, "w") }} from {{ queue }}
    {{ "union" if not loop.last }}
    {% endfor %}
)
select group_id, {{ words(layout) }}, size,
    cast(case group_id{% for group in terms.counted_groups %} when {{ group.id }} then {{ group.mask }}{% endfor %} end as bigint) as mask,
    cast(case group_id{% for group in terms.counted_groups %} when {{ group.id }} then {{ group.barring }}{% endfor %} end as bigint) as barring,
    group_n, group_c, context_n, context_c, control_n, control_c
from {{ rules }} join needed using (group_id, {{ words(layout) }})
