{# The sums behind the estimates for groups that are known only by probability.
   A unit is a row, or an area whose rows share one error. Each stratum is estimated apart. A table of units has:
     stratum; n and c (its rows, and the adverse ones); selected (the share that are not adverse);
     weight; squares (the sum of its rows' squared weights); error_weight (what its squared error counts for);
     probability_0, probability_1, ..., which sum to 1; term_0, term_1, ..., which the regression is on;
     and effects (its share of the one effect that each block of like rows takes out). #}
{% from "macros/counts.sql" import count_rows, first %}

-- name: rows_as_units
-- Each row as a unit.
{# In: rows (terms/probabilities.whole), groups (their numbers), weighting, stratum (SQL, or none),
       likeness (of Likeness: what the rows of one block share), parts (how many a quantity is cut into). #}
with keyed as (
    select coalesce({{ stratum or "cast(null as varchar)" }}, '') as stratum,
        {{ "weight" if weighting == "frequency" else 1 }} as n, adverse, cast(weight as double) as weight
        {% for g in groups %}, probability_{{ g }}{% endfor %}
        {% for like in likeness %}
        , {{ like.key }} as key_{{ loop.index0 }}, {{ like.quantity }} as quantity_{{ loop.index0 }}
        {% endfor %}
    from {{ rows }}
),
-- A quantity is cut into parts with equal numbers of people. Equal values stay together.
blocked as (
    select *
        {% for like in likeness %}
        {% if like.is_quantity %}
        , case when quantity_{{ loop.index0 }} is not null then ceil({{ parts }} * cast(
            sum(n) over (partition by quantity_{{ loop.index0 }} is null order by quantity_{{ loop.index0 }}) as double)
            / sum(n) over (partition by quantity_{{ loop.index0 }} is null)) end as part_{{ loop.index0 }}
        {% else %}
        , 0 as part_{{ loop.index0 }}
        {% endif %}
        {% endfor %}
    from keyed
)
-- Where there are blocks, each row is moved by as much as its block's mean lies from its stratum's.
select stratum, n, n * adverse as c, weight,
    {{ "weight * weight" if weighting == "survey" else "weight" }} as squares,
    {{ "weight * weight" if weighting == "survey" else "weight" }} as error_weight,
    {% if likeness %}
    1 / cast(count(*) over in_block as double) as effects,
    1 - adverse + sum(weight * adverse) over in_block / sum(weight) over in_block
        - sum(weight * adverse) over in_stratum / sum(weight) over in_stratum as selected
    {% for g in groups %}
    , probability_{{ g }}
    , probability_{{ g }} - sum(weight * probability_{{ g }}) over in_block / sum(weight) over in_block
        + sum(weight * probability_{{ g }}) over in_stratum / sum(weight) over in_stratum as term_{{ g }}
    {% endfor %}
    {% else %}
    0 as effects, 1 - adverse as selected
    {% for g in groups %}
    , probability_{{ g }}, probability_{{ g }} as term_{{ g }}
    {% endfor %}
    {% endif %}
from blocked
{% if likeness %}
window in_stratum as (partition by stratum),
    in_block as (partition by stratum{% for _ in likeness %}, key_{{ loop.index0 }}, part_{{ loop.index0 }}{% endfor %})
{% endif %}

-- name: areas
-- Count a table or its background by area and group. Equal cells are folded first, so that each text is read once.
{# In: rows, read_from (the columns that the keys are read from), keys, weighting.
   Out: area_0, area_1, ..., group_bits, n, c, weight, adverse_weight, squares. #}
with folded as (
    select {{ read_from | join(", ") }}, group_bits, {{ count_rows(weighting) }}
    from {{ rows }}
    group by {{ first(1 + read_from | length) }}
)
select {% for key in keys %}{{ key }} as area_{{ loop.index0 }}, {% endfor %}group_bits,
    cast(sum(n) as bigint) as n, cast(sum(c) as bigint) as c,
    {% if weighting == "survey" %}
    cast(sum(wn) as double) as weight, cast(sum(wc) as double) as adverse_weight, sum(ww) as squares
    {% else %}
    cast(sum(n) as double) as weight, cast(sum(c) as double) as adverse_weight, cast(sum(n) as double) as squares
    {% endif %}
from folded
group by {{ first(1 + keys | length) }}

-- name: areas_as_units
-- Each area that a background knows, as a unit. The stratum is the number of one of its groups.
{# In: ours and theirs (the areas of the table and of the background), keys (their numbers),
       members. #}
with people as (
    select {% for key in keys %}area_{{ key }}, {% endfor %}sum(weight) as people
    from {{ theirs }}
    group by {{ first(keys | length) }}
),
in_groups as (
    select {% for key in keys %}area_{{ key }}, {% endfor %}group_id, sum(weight) as in_group
    from {{ theirs }} join {{ members }} using (group_bits)
    group by {{ first(1 + keys | length) }}
),
shares as (
    select n, c, weight, adverse_weight, squares, group_id, coalesce(in_group, 0) / people as share
    from {{ ours }}
    join people using ({% for key in keys %}area_{{ key }}{{ ", " if not loop.last }}{% endfor %})
    cross join (select distinct group_id from {{ members }}) as every_group
    left join in_groups using ({% for key in keys %}area_{{ key }}, {% endfor %}group_id)
    where people > 0 and weight > 0
)
select cast(group_id as varchar) as stratum, n, c, weight, squares, weight * weight as error_weight, 0 as effects,
    1 - adverse_weight / weight as selected,
    share as probability_0, share as term_0, 1 - share as probability_1, 1 - share as term_1
from shares

-- name: sums
-- The sums from which both estimates are solved.
{# In: units, groups, pairs (of groups, each once). Out: a row for each stratum. #}
select stratum, count(*) as units, cast(sum(n) as double) as n, cast(sum(effects) as double) as effects
    {% for g in groups %}
    , sum(n * probability_{{ g }}) as rows_{{ g }}, sum(c * probability_{{ g }}) as adverse_{{ g }}
    , sum(weight * term_{{ g }} * selected) as selected_{{ g }}
    {% endfor %}
    {% for g, h in pairs %}
    , sum(weight * probability_{{ g }} * probability_{{ h }}) as probabilities_{{ g }}_{{ h }}
    , sum(weight * term_{{ g }} * term_{{ h }}) as terms_{{ g }}_{{ h }}
    , sum(squares * term_{{ g }} * term_{{ h }}) as squares_{{ g }}_{{ h }}
    {% endfor %}
from {{ units }}
group by stratum

-- name: errors
-- The middle of the sandwich that gives robust errors: the products of the units' scores.
{# In: units, groups, pairs, solved (stratum, rate_0, ..., inverse_0_0, ...), by_weighting, are_areas.
   Out: a row for each stratum, with errors_0_0, errors_0_1, ... #}
with fitted as (
    select *,
        selected{% for g in groups %} - term_{{ g }} * rate_{{ g }}{% endfor %} as residual,
        0{% for g in groups %} + probability_{{ g }} * rate_{{ g }}{% endfor %} as mixed_rate,
        {% if are_areas %}
        -- A large area draws the fit towards itself, which hides that much of its error.
        greatest(0.001, 1 - weight * (0
            {% for g, h in pairs %} + {{ 1 if g == h else 2 }} * term_{{ g }} * term_{{ h }} * inverse_{{ g }}_{{ h }}{% endfor %}
        )) as seen
        {% else %}
        1 as seen
        {% endif %}
    from {{ units }} join {{ solved }} using (stratum)
),
-- Weighting judges a row against its group's own rate, and regression against the mix of its groups' rates.
scored as (
    select stratum, error_weight
        {% for g in groups %}
        , (term_{{ g }} * residual{% if by_weighting %} - probability_{{ g }} * (rate_{{ g }} - mixed_rate){% endif %}) / seen as score_{{ g }}
        {% endfor %}
    from fitted
)
select stratum
    {% for g, h in pairs %}
    , sum(error_weight * score_{{ g }} * score_{{ h }}) as errors_{{ g }}_{{ h }}
    {% endfor %}
from scored
group by stratum
