{# Watched rules after some rows have moved.
   In: watched, moved, terms. Out: as watched.sql. #}
{% from "macros/words.sql" import subset, words %}
{% set layout = terms.layout %}
{% set sides = {"group": "(group_bits & mask) = mask", "context": "true", "control": "(group_bits & mask) <> mask and (group_bits & barring) = 0"} %}
with by_context as (
    select {{ words(layout, "contexts.w") }}, group_bits, sum(n) as n, sum(c) as c
    from (select distinct {{ words(layout) }} from {{ watched }}) as contexts
    join {{ moved }} as moved on {{ subset(layout, "contexts.w", "moved.w") }}
    group by {{ words(layout, "contexts.w") }}, group_bits
)
select group_id, {{ words(layout) }}, size, mask, barring
    {% for side, condition in sides.items() %}
    {% for count in ("n", "c") %}
    , min({{ side }}_{{ count }}) + cast(coalesce(sum({{ count }}) filter (where {{ condition }}), 0) as bigint) as {{ side }}_{{ count }}
    {% endfor %}
    {% endfor %}
from {{ watched }} left join by_context using ({{ words(layout) }})
group by group_id, {{ words(layout) }}, size, mask, barring
