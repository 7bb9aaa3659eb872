{# Each pair of a group and a context that is large enough to test.
   In: counts (from the sweep), members, terms.
   Out: group_id, support, the words, size (the context's length),
        tests (how many pairs of that length there are),
        and each count for the group, the context and the control rows, as group_n, context_n and so on. #}
{% from "discovery/counts.sql" import total %}
{% from "discovery/words.sql" import length, words %}
{% set layout = terms.layout %}
with contexts as (
    select {{ words(layout) }}
        {% for count in terms.roles.counts %}
        , {{ total(count) }} as context_{{ count }}
        {% endfor %}
    from {{ counts }}
    group by {{ words(layout) }}
),
in_groups as (
    select {{ words(layout) }}, group_id, support, {{ length(layout) }} as size
        {% for count in terms.roles.counts %}
        , {{ total(count) }} as group_{{ count }}
        {% endfor %}
    from {{ counts }} join {{ members }} using (cell)
    group by {{ words(layout) }}, group_id, support
),
pairs as (
    select * from in_groups where group_n >= support or size = 0
),
lengths as (
    select size, greatest(1, count(*) filter (where group_n >= support or {{ (not terms.settings.min_support) | literal }})) as tests
    from pairs
    group by size
)
select group_id, support, {{ words(layout) }}, size, tests
    {% for count in terms.roles.counts %}
    , group_{{ count }}, context_{{ count }}, context_{{ count }} - group_{{ count }} as control_{{ count }}
    {% endfor %}
from pairs join contexts using ({{ words(layout) }}) join lengths using (size)
