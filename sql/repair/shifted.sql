{# Watched rules after some rows have moved.
   In: watched, moved, terms. Out: as watched.sql. #}
{% from "discovery/words.sql" import subset, words %}
{% set layout = terms.layout %}
{% set in_group = "(cell & mask) = mask" %}
{% set sides = {"group": in_group, "context": "true", "control": "not " ~ in_group ~ (" and cell >= %d" % REFERENCE_BIT if terms.settings.by_reference else "")} %}
with by_context as (
    select {{ words(layout, "contexts.w") }}, cell, sum(n) as n, sum(c) as c
    from (select distinct {{ words(layout) }} from {{ watched }}) as contexts
    join {{ moved }} as moved on {{ subset(layout, "contexts.w", "moved.w") }}
    group by {{ words(layout, "contexts.w") }}, cell
)
select group_id, {{ words(layout) }}, size, mask
    {% for side, condition in sides.items() %}
    {% for count in ("n", "c") %}
    , min({{ side }}_{{ count }}) + cast(coalesce(sum({{ count }}) filter (where {{ condition }}), 0) as bigint) as {{ side }}_{{ count }}
    {% endfor %}
    {% endfor %}
from {{ watched }} left join by_context using ({{ words(layout) }})
group by group_id, {{ words(layout) }}, size, mask
