-- Every frequent rule that is past alpha, direct and indirect.
{# In: rules, words, notation, standard.
   Out: the columns of `rule` in macros/rules.sql, the 2x2 table that was tested, significant,
        and counted (whether it is a finding). #}
{% from "macros/chance.sql" import beyond_chance, side %}
{% from "macros/item_bits.sql" import bits, same %}
{% from "macros/rules.sql" import bound, confident, context_rate, frequent, past_alpha, rule %}
{% from notation import anchor, subset %}
with rated as (
    select *,
        group_wc as group_rate_c, group_wn as group_rate_n,
        control_wc as control_rate_c, control_wn as control_rate_n,
        {{ context_rate(standard, "context") }},
        {{ side("group", "group") }},
        {{ side("control", "control") }}
    from {{ rules }} as context
    where tested
),
-- elb never exceeds the measure itself, so only these pairs can have a finding of either kind.
suspects as materialized (
    select *,
        {{ beyond_chance(standard.level) }} as significant,
        {{ anchor(words) }},
        group_rate_c - cast({{ standard.excess }} as double) / nullif(cast({{ standard.excess_per_row }} as double), 0) - 1 as needed
    from rated
    where {{ past_alpha(standard) }}
),
lowest as (
    select group_id, min(needed / group_rate_n) as needed_rate from suspects group by group_id
),
-- The frequent premises whose bound could reach the adverse rows that some suspect needs.
premises as (
    select premise.*, {{ bound("premise") }} as bound
    from {{ rules }} as premise join lowest using (group_id)
    where tested and group_n >= support{{ " and context_c >= support" if standard.support_is_adverse }}
        and {{ bound("premise") }} > greatest(0, needed_rate * group_wn)
        and {{ confident(standard, "context_wc", "context_wn") }}
),
-- A premise holds a context only if it holds that context's anchor, which makes the join a hash join.
anchored as (
    select premises.*, {{ bits(words, "anchor") }}
    from premises join (select distinct {{ bits(words, "anchor") }} from suspects) as anchors
        on {{ subset(words, "anchor", "context") }}
),
candidates as (
    select {{ rule(standard, words, "context", "context") }},
        significant, group_adverse, group_favourable, control_adverse, control_favourable
    from suspects as context
    where {{ frequent(standard) }}

    union all

    select {{ rule(standard, words, "context", "premise") }},
        significant, group_adverse, group_favourable, control_adverse, control_favourable
    from suspects as context join anchored as premise
        on premise.group_id = context.group_id
        and {{ same(words, "context.anchor", "premise.anchor") }}
        and {{ subset(words, "context.context", "premise.context") }}
        and premise.bound >= context.needed
        and premise.size > context.size
)
select *, significant or {{ standard.all_findings | literal }} as counted
from candidates
where {{ past_alpha(standard) }}
