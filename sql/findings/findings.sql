{# Every frequent rule that is past alpha, direct and indirect.
   In: rules, terms.
   Out: the columns of `rule` in rule.sql, significant, t1 to t4 (the table that was tested),
        and counted (whether it is a finding). #}
{% from "macros/rule.sql" import bound, compared, confident, past_alpha, rule %}
{% from "macros/significance.sql" import beyond_chance, side %}
{% from "macros/words.sql" import anchor, same, subset, words %}
{% set w = "w" if terms.roles.survey_scale else "" %}
with rated as (
    select *,
        {% for of in ("group", "control") %}
        {{ of }}_{{ w }}c as {{ of }}_rate_c, {{ of }}_{{ w }}n as {{ of }}_rate_n,
        {% endfor %}
        {{ compared(terms, "b", "c") }} as context_rate_c, {{ compared(terms, "b", "n") }} as context_rate_n,
        {{ side(terms, "group", "t1", "t2") }},
        {{ side(terms, "control", "t3", "t4") }}
    from {{ rules }} as b
    where tested
),
{# elb never exceeds the measure itself, so only these pairs can have a finding of either kind. #}
suspects as materialized (
    select *,
        {{ beyond_chance() }} as significant,
        {{ anchor(terms.layout) }},
        group_rate_c - cast({{ terms.excess }} as double) / nullif(cast({{ terms.excess_per_row }} as double), 0) - 1 as needed
    from rated
    where {{ past_alpha(terms) }}
),
lowest as (
    select group_id, min(needed / group_rate_n) as needed_rate from suspects group by group_id
),
{# The frequent rules X -> C whose bound could reach the adverse rows that some suspect needs. #}
premises as (
    select x.*, {{ bound(terms, "x") }} as bound
    from {{ rules }} as x join lowest using (group_id)
    where tested and group_n >= support and context_c >= support
        and {{ bound(terms, "x") }} > greatest(0, needed_rate * group_{{ w }}n)
        and {{ confident(terms, "context_" ~ w ~ "c", "context_" ~ w ~ "n") }}
),
{# A premise holds a context only if it holds that context's anchor, which makes the join a hash join. #}
anchored as (
    select premises.*, {{ words(terms.layout, "a") }}
    from premises join (select distinct {{ words(terms.layout, "a") }} from suspects) as anchors
        on {{ subset(terms.layout, "a", "w") }}
),
candidates as (
    select {{ rule(terms, "b", "b") }}, b.significant, b.t1, b.t2, b.t3, b.t4
    from suspects as b
    where (group_c >= support{{ " or size = 0" if not terms.settings.min_support }})
        and {{ confident(terms, "group_rate_c", "group_rate_n") }}

    union all

    select {{ rule(terms, "b", "x") }}, b.significant, b.t1, b.t2, b.t3, b.t4
    from suspects as b join anchored as x
        on x.group_id = b.group_id
        and {{ same(terms.layout, "b.a", "x.a") }}
        and {{ subset(terms.layout, "b.w", "x.w") }}
        and x.bound >= b.needed
        and x.size > b.size
)
select *, significant or {{ terms.settings.all_findings | literal }} as counted
from candidates
where {{ past_alpha(terms) }}
