{# Each pair of a group and a context that was counted.
   In: counts (from the sweep), names (its count columns), members, terms.
   Out: group_id, support, the words, size (the context's length), tested (whether it can be a finding),
        tests (how many pairs of that length there are to test),
        and each count for the group, the context and the control rows, as group_n, context_n and so on. #}
{% from "macros/counts.sql" import total, total_where %}
{% from "macros/words.sql" import size, words %}
{% set layout = terms.layout %}
with contexts as (
    select {{ words(layout) }}, barring
        {% for count in names %}
        , {{ total(count) }} as context_{{ count }}
        , {{ total_where(count, "(group_bits & barring) = 0") }} as unbarred_{{ count }}
        {% endfor %}
    from {{ counts }} cross join (select distinct barring from {{ members }}) as barrings
    group by {{ words(layout) }}, barring
),
in_groups as (
    select {{ words(layout) }}, group_id, barring, support, least_rows, {{ size(layout) }} as size
        {% for count in names %}
        , {{ total(count) }} as group_{{ count }}
        , {{ total_where(count, "(group_bits & barring) = 0") }} as unbarred_group_{{ count }}
        {% endfor %}
    from {{ counts }} join {{ members }} using (group_bits)
    group by {{ words(layout) }}, group_id, barring, support, least_rows
),
pairs as (
    select *, size <= {{ layout.max_length }} and (group_n >= support{{ " or size = 0" if not terms.settings.min_support }}) as tested
    from in_groups
    where group_n >= least_rows or size = 0
),
lengths as (
    select size, greatest(1, count(*) filter (where tested)) as tests from pairs group by size
)
select group_id, support, {{ words(layout) }}, size, tested or size = 0 as tested, tests
    {% for count in names %}
    , group_{{ count }}, context_{{ count }}
    , unbarred_{{ count }} - unbarred_group_{{ count }} as control_{{ count }}
    {% endfor %}
from pairs join contexts using ({{ words(layout) }}, barring) join lengths using (size)
