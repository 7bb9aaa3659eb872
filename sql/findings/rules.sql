-- Each pair of a group and a context that was counted, with the counts of the group, of the whole context
-- and of the control rows: n (rows), c (adverse rows), wn and wc (their weights), and ww (the squared weights).
{# In: counts, summed (their count columns), taken_from (for each count that is given out, the summed one that
       holds it), members, words, notation, max_length, standard.
   Out: group_id, support, the context, size (its length), tested (whether it can be a finding),
        tests (how many pairs of that length are), and group_n, context_n, control_n and so on. #}
{% from "macros/counts.sql" import total, total_where %}
{% from "macros/item_bits.sql" import bits, renamed %}
{% from notation import ITEMS, size %}
with contexts as (
    -- A row that has any of a group's barring bits is none of its control rows.
    select {{ bits(words, ITEMS) }}, barring
        {% for count in summed %}
        , {{ total(count) }} as context_{{ count }}
        , {{ total_where(count, "(group_bits & barring) = 0") }} as unbarred_{{ count }}
        {% endfor %}
    from {{ counts }} cross join (select distinct barring from {{ members }}) as barrings
    group by {{ bits(words, ITEMS) }}, barring
),
in_groups as (
    select {{ bits(words, ITEMS) }}, group_id, barring, support, least_rows, {{ size(words, ITEMS) }} as size
        {% for count in summed %}
        , {{ total(count) }} as group_{{ count }}
        , {{ total_where(count, "(group_bits & barring) = 0") }} as unbarred_group_{{ count }}
        {% endfor %}
    from {{ counts }} join {{ members }} using (group_bits)
    group by {{ bits(words, ITEMS) }}, group_id, barring, support, least_rows
),
pairs as (
    select *, size <= {{ max_length }} and (group_n >= support{{ " or size = 0" if standard.always_tests_overall }}) as tested
    from in_groups
    where group_n >= least_rows or size = 0
),
lengths as (
    select size, greatest(1, count(*) filter (where tested)) as tests from pairs group by size
)
select group_id, support, {{ renamed(words, ITEMS, "context") }}, size, tested or size = 0 as tested, tests
    {% for count, source in taken_from.items() %}
    , pairs.group_{{ source }} as group_{{ count }}, contexts.context_{{ source }} as context_{{ count }}
    , unbarred_{{ source }} - unbarred_group_{{ source }} as control_{{ count }}
    {% endfor %}
from pairs join contexts using ({{ bits(words, ITEMS) }}, barring) join lengths using (size)
