{# Each pair of a group and a context that was counted.
   In: counts (from the sweep), names (its count columns), members, terms.
   Out: group_id, support, the words, size (the context's length), tested (whether it can be a finding),
        tests (how many pairs of that length there are to test),
        and each count for the group, the context and the control rows, as group_n, context_n and so on. #}
{% from "discovery/counts.sql" import total %}
{% from "discovery/words.sql" import size, words %}
{% set layout = terms.layout %}
{% set reference = "cell >= %d" % REFERENCE_BIT if terms.settings.by_reference else none %}
with contexts as (
    select {{ words(layout) }}
        {% for count in names %}
        , {{ total(count) }} as context_{{ count }}
        {% if reference %}
        , {{ total(count, reference) }} as reference_{{ count }}
        {% endif %}
        {% endfor %}
    from {{ counts }}
    group by {{ words(layout) }}
),
in_groups as (
    select {{ words(layout) }}, group_id, support, least_rows, {{ size(layout) }} as size
        {% for count in names %}
        , {{ total(count) }} as group_{{ count }}
        {% if reference %}
        , {{ total(count, reference) }} as shared_{{ count }}
        {% endif %}
        {% endfor %}
    from {{ counts }} join {{ members }} using (cell)
    group by {{ words(layout) }}, group_id, support, least_rows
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
    , {{ "reference_%s - shared_%s" % (count, count) if reference else "context_%s - group_%s" % (count, count) }} as control_{{ count }}
    {% endfor %}
from pairs join contexts using ({{ words(layout) }}) join lengths using (size)
