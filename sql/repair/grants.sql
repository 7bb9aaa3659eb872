{# The impact-count pick: each class gives its share from the front of the queue.
   In: units, classes, shares (class_id, amount, rule_id), signatures, layout.
   Out: unit, the words, group_bits, amount, rule_id. #}
{% from "macros/words.sql" import words %}
{% set key = (["group_bits"] + signatures) | join(", ") %}
with wanted as (
    select {{ key }}, class_id, amount, rule_id from {{ classes }} join {{ shares }} using (class_id)
),
queued as (
    select unit, {{ words(layout) }}, group_bits, n, rule_id,
        amount + n - sum(n) over (partition by class_id order by unit rows unbounded preceding) as still_wanted
    from {{ units }} join wanted using ({{ key }})
)
select unit, {{ words(layout) }}, group_bits, cast(least(n, still_wanted) as bigint) as amount, rule_id
from queued
where still_wanted > 0
