{# The rules of one pass of a published method, kept up to date as rows move.
   `of_everyone` says that the counts tell no groups apart, as with a background. #}
{% from "macros/item_bits.sql" import bits, renamed, rule_name, same, subset %}
{% from "macros/rules.sql" import past_alpha, reason %}

-- name: queue
-- The findings in the order of treatment: redlining rules first, and within each kind the furthest past alpha first.
{# In: findings, kinds, words, standard, groups, labels, has_explained.
   Out: turn, the rule's name and betas, explanation (its best one, or else its context), reason. #}
select row_number() over (
        order by kind desc, floor(1e9 * {{ standard.value }}) {{ "asc" if standard.falls else "desc" }} nulls first, {{ rule_name(words) }}
    ) as turn,
    {{ rule_name(words) }}, group_in_premise, premise_rows, group_in_context,
    {% for word in words %}
    coalesce({% if has_explained %}explanation_{{ word }}, {% endif %}context_{{ word }}) as explanation_{{ word }},
    {% endfor %}
    {{ reason(groups, labels) }} as reason
from {{ findings }}
where counted and kind in ({{ kinds | literal }})

-- name: watched
-- The counts that the rules of the queue are judged by.
{# In: queue, rules, words, groups, of_everyone. Out: as findings/rules.sql, with each group's mask and barring. #}
with needed as (
    {% for name in ("context", "premise", "explanation") %}
    select {{ "0" if of_everyone else "group_id" }} as group_id, {{ renamed(words, name, "context") }} from {{ queue }}
    {{ "union" if not loop.last }}
    {% endfor %}
)
select group_id, {{ bits(words, "context") }}, size,
    cast(case group_id{% for group in groups %} when {{ group.id }} then {{ group.mask }}{% endfor %} end as bigint) as mask,
    cast(case group_id{% for group in groups %} when {{ group.id }} then {{ group.barring }}{% endfor %} end as bigint) as barring
    {% for side in ("group", "context", "control") %}
    , {{ side }}_n, {{ side }}_wn, {{ side }}_c, {{ side }}_wc
    {% endfor %}
from {{ rules }} join needed using (group_id, {{ bits(words, "context") }})

-- name: shifted
-- The watched counts after some rows have moved. A repair takes no weights, so each row weighs 1.
{# In: watched, moved, words. #}
{% set sides = {
    "group": "(group_bits & mask) = mask",
    "context": "true",
    "control": "(group_bits & mask) <> mask and (group_bits & barring) = 0",
} %}
with by_context as (
    select {{ bits(words, "context") }}, group_bits, sum(n) as n, sum(c) as c
    from (select distinct {{ bits(words, "context") }} from {{ watched }}) as contexts
    join {{ moved }} as moved on {{ subset(words, "context", "item_bits") }}
    group by {{ bits(words, "context") }}, group_bits
)
select group_id, {{ bits(words, "context") }}, size, mask, barring
    {% for side, condition in sides.items() %}
    {% for name, count in (("n", "n"), ("wn", "n"), ("c", "c"), ("wc", "c")) %}
    , min(watched.{{ side }}_{{ count }}) + cast(coalesce(sum({{ count }}) filter (where {{ condition }}), 0) as bigint) as {{ side }}_{{ name }}
    {% endfor %}
    {% endfor %}
from {{ watched }} as watched left join by_context using ({{ bits(words, "context") }})
group by group_id, {{ bits(words, "context") }}, size, mask, barring

-- name: next_rule
-- The next rule that is still past alpha and not explained, with the counts of its explanation.
{# In: counted (the queue, counted again), watched, after (the last turn), words, standard, of_everyone,
       share and per (how fully a requirement must explain, as a fraction). Out: at most one row. #}
with explanations as (
    select group_id as explained_group, {{ renamed(words, "context", "watched") }}, context_n as explanation_n, context_c as explanation_c
    from {{ watched }}
)
select counted.*, explanation_n, explanation_c
from {{ counted }} as counted
join explanations on explained_group = {{ "0" if of_everyone else "group_id" }} and {{ same(words, "watched", "explanation") }}
where turn > {{ after }} and {{ past_alpha(standard) }}
    and ({{ same(words, "explanation", "context") }}
        or cast(explanation_c as decimal(38, 0)) * group_n * {{ per }} < cast(group_c as decimal(38, 0)) * explanation_n * {{ share }})
order by turn
limit 1
