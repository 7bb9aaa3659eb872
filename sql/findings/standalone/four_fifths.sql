{# The four-fifths test of the exported audit. Each step is one CTE. A split sorts one protected column's
   rows into categories, and a family is one split or a combination of several.
   In: splits (of _Split), families (of _Family), weighting, counts, taken_from (as in findings/rules.sql),
       small_share and threshold (fractions), level, combinations_share. #}
{% from "macros/chance.sql" import side %}
{% from "macros/counts.sql" import count_rows, first, total, total_where %}

-- name: categories
-- The counts of each category: a value, a range or a combination. Rows that are in none have a null key.
with labelled as (
    select adverse, weight, group_bits as barred_bits
        {% for split in splits %}
        , {{ split.key }} as key_{{ loop.index0 }}, {{ split.label }} as label_{{ loop.index0 }}
        {% endfor %}
    from decisions
),
kinds_of_row as (
    select barred_bits{% for _ in splits %}, key_{{ loop.index0 }}{% endfor %},
        {% for _ in splits %}
        min(label_{{ loop.index0 }}) as label_{{ loop.index0 }},
        {% endfor %}
        {{ count_rows(weighting) }}
    from labelled
    group by {{ first(1 + splits | length) }}
),
families as (
    {% for family in families %}
    select {{ loop.index0 }} as family, cast({{ family.barring }} as bigint) as barring,
        {{ family.goes_by_highest | literal }} as goes_by_highest, {{ family.is_combination | literal }} as is_combination
    {{ "union all" if not loop.last }}
    {% endfor %}
),
in_families as (
    select family, is_combination, (barred_bits & barring) = 0 as is_unbarred, {{ counts | join(", ") }},
        case family
            {% for family in families %}
            when {{ loop.index0 }} then {% for split in family.splits %}key_{{ split }}{{ " || chr(31) || " if not loop.last }}{% endfor +%}
            {% endfor %}
        end as category,
        -- Only a protected group has a label.
        case family
            {% for family in families %}
            when {{ loop.index0 }} then {% for split in family.splits %}label_{{ split }}{{ " || ' & ' || " if not loop.last }}{% endfor +%}
            {% endfor %}
        end as label,
        -- In a column that has a reference, nothing else is compared with.
        goes_by_highest and case family
            {% for family in families %}
            when {{ loop.index0 }} then true{% for split in family.splits if splits[split].has_reference %} and label_{{ split }} is null{% endfor +%}
            {% endfor %}
        end as may_be_highest
    from kinds_of_row cross join families
)
select family, is_combination, category, min(label) as label, bool_and(may_be_highest) as may_be_highest
    {% for count, source in taken_from.items() %}
    , {{ total(source) }} as group_{{ count }}, {{ total_where(source, "is_unbarred") }} as unbarred_{{ count }}
    {% endfor %}
from in_families
group by family, is_combination, category

-- name: compared
-- Each group against the highest category of its family, or else against its control rows.
with sized as (
    select *,
        sum(group_n) over (partition by family) as context_n, sum(group_c) over (partition by family) as context_c,
        case when may_be_highest and category is not null and group_wn > 0
            and group_n * {{ small_share.denominator }} >= sum(group_n) over (partition by family) * {{ small_share.numerator }}
            then 1 else 0 end as is_candidate,
        cast(group_wn - group_wc as double) / nullif(group_wn, 0) as selection_rate
    from categories
),
matched as (
    select *,
        sum(is_candidate) over (partition by family) as candidates,
        sum(case when label is null then 0 else is_candidate end) over (partition by family) as protected_candidates
        {% for count in taken_from %}
        , case when sum(is_candidate) over (partition by family) > 0
            then first_value(group_{{ count }}) over (partition by family order by is_candidate desc, selection_rate desc, group_n desc)
            else sum(unbarred_{{ count }}) over (partition by family) - unbarred_{{ count }}
        end as control_{{ count }}
        {% endfor %}
    from sized
),
-- The pairs that a group could have been in. A pair of two groups counts half for each.
paired as (
    select *,
        case when candidates = 0 then 1e0 else candidates - is_candidate * (protected_candidates + 1) / 2e0 end as pairs
    from matched
    where label is not null and group_wn > 0 and control_wn > 0
)
select *, {{ side("group", "group") }}, {{ side("control", "control") }},
    {{ level | literal }} / greatest(1, sum(pairs) over (partition by is_combination)) * case
        when is_combination then {{ combinations_share | literal }}
        when sum(case when is_combination then pairs else 0 end) over () > 0 then 1 - {{ combinations_share | literal }}
        else 1
    end as level
from paired

-- name: failing
-- The groups under the threshold whose two-sided p, by Fisher's exact test, is within the level.
with under_threshold as (
    select label, level, group_n, group_c, context_n, context_c, selection_rate,
        cast(control_wn - control_wc as double) / control_wn as control_selection_rate,
        cast(group_wn - group_wc + control_wn - control_wc as double) / (group_wn + control_wn) as joint_rate,
        floor(group_favourable + 0.5e0) as seen,
        floor(group_favourable + 0.5e0) + floor(control_favourable + 0.5e0) as selected,
        floor(group_favourable + 0.5e0) + floor(group_adverse + 0.5e0) as group_size,
        floor(control_favourable + 0.5e0) + floor(control_adverse + 0.5e0) as control_size
    from compared
    where cast(group_wn - group_wc as decimal(38, 0)) * cast(control_wn as decimal(38, 0)) * {{ threshold.denominator }}
        < cast(control_wn - control_wc as decimal(38, 0)) * cast(group_wn as decimal(38, 0)) * {{ threshold.numerator }}
),
digits as (
    select digit from (values (0), (1), (2), (3), (4), (5), (6), (7), (8), (9)) as listed (digit)
),
-- The 10,000 numbers of selected rows around the expected one. They reach ten standard deviations
-- unless both sides have hundreds of thousands of rows.
outcomes as (
    select under_threshold.*,
        floor(cast(group_size as double) * selected / greatest(1, group_size + control_size))
            + 1000 * thousands.digit + 100 * hundreds.digit + 10 * tens.digit + ones.digit - 5000e0 as outcome
    from under_threshold cross join digits as thousands cross join digits as hundreds cross join digits as tens cross join digits as ones
),
-- Each outcome's chance follows from that of the one before it, up to a common factor.
chained as (
    select *,
        sum(case when outcome > greatest(0, selected - control_size)
            then ln((group_size - outcome + 1) * (selected - outcome + 1) / (outcome * (control_size - selected + outcome)))
            else 0 end) over (partition by label order by outcome) as log_chance
    from outcomes
    where outcome between greatest(0, selected - control_size) and least(group_size, selected)
),
scaled as (
    select *,
        exp(greatest(-600, log_chance - max(log_chance) over (partition by label))) as chance,
        max(case when outcome = seen then log_chance end) over (partition by label) as log_chance_of_seen
    from chained
)
select 'four-fifths' as kind, label as "group", '' as context, '' as proxy,
    selection_rate / control_selection_rate as "value",
    group_n as group_rows, group_c as group_adverse,
    cast(context_n as bigint) as context_rows, cast(context_c as bigint) as context_adverse,
    true as significant, cast(null as double) as low, cast(null as double) as high,
    cast(null as bigint) as proxy_rows, cast(null as bigint) as proxy_adverse,
    1 - control_selection_rate as control_rate,
    floor(0.5e0 + 10 * group_n * (joint_rate - selection_rate)) / 10 as affected,
    cast(null as varchar) as explained_by, cast(null as varchar) as cause
from scaled
group by label, level, group_n, group_c, context_n, context_c, selection_rate, control_selection_rate, joint_rate
having sum(case when log_chance <= log_chance_of_seen + 1e-9 then chance else 0 end) <= level * sum(chance)
