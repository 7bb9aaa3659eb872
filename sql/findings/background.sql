{# Steps for a table that lacks the protected columns. `known` is rules.sql on a background, or else rules
   that were given, and `rules` is rules.sql on the table itself. #}
{% from "macros/chance.sql" import beyond_chance, side %}
{% from "macros/item_bits.sql" import anchor, bits, renamed, same, size, subset %}
{% from "macros/rules.sql" import confident, past_alpha, rule_with_betas %}

-- name: given_contexts
-- The contexts and premises of given rules, which the table must be counted in.
{# In: known, words. #}
select {{ renamed(words, "context", "item_bits") }} from {{ known }}
union
select {{ renamed(words, "premise", "item_bits") }} from {{ known }}

-- name: premises
-- The premises that are known to hold enough of a group: beta2 times their rows reaches the support.
{# In: known, given (whether its rules were), rules, words, standard.
   Out: group_id, support, the premise, premise_size, its betas, and for given rules their context and size;
        strong (whether beta2 + gamma > 1) and frequent (whether its adverse rows are). #}
with stated as (
    {% if given %}
    select *, {{ size(words, "context") }} as size from {{ known }}
    {% else %}
    select group_id, support, {{ renamed(words, "context", "premise") }}, group_n as group_in_premise, context_n as premise_rows
    from {{ known }}
    where size > 0
    {% endif %}
)
select stated.*, own.size as premise_size,
    cast(group_in_premise as decimal(38, 0)) * own.context_wn > cast(premise_rows as decimal(38, 0)) * (own.context_wn - own.context_wc) as strong,
    {{ "own.context_c >= stated.support and" if standard.support_is_adverse }} {{ confident(standard, "own.context_wc", "own.context_wn") }} as frequent
from stated join {{ rules }} as own on {{ same(words, "own.context", "stated.premise") }}
where cast(group_in_premise as decimal(38, 0)) * own.context_n >= cast(premise_rows as decimal(38, 0)) * stated.support

-- name: strong_groups
-- The groups that have a proxy with beta2 + gamma > 1, without which no bound can be drawn.
{# In: premises. #}
select distinct group_id from {{ premises }} where strong

-- name: findings
-- Indirect findings by a background. The test of chance is that of the proxy within the context.
{# In: premises, known, given, rules, words, standard, splits (for each length of context, the ways
       in which a premise of each size splits into such a context and a proxy). Out: as findings.sql. #}
with promising as (
    select * from {{ premises }} where strong and frequent
),
{% if given %}
pairs as (
    select * from promising
),
lengths as (
    select size, count(*) as tests from {{ premises }} group by size
),
{% else %}
contexts as (
    select group_id, {{ bits(words, "context") }}, size, group_n as group_in_context, {{ anchor(words) }} from {{ known }}
),
anchored as (
    select promising.*, {{ bits(words, "anchor") }}
    from promising join (select distinct {{ bits(words, "anchor") }} from contexts) as anchors on {{ subset(words, "anchor", "premise") }}
),
pairs as (
    select anchored.group_id, {{ bits(words, "context") }}, {{ bits(words, "premise") }}, group_in_premise, premise_rows, group_in_context
    from contexts join anchored
        on anchored.group_id = contexts.group_id and {{ same(words, "contexts.anchor", "anchored.anchor") }}
        and {{ subset(words, "context", "premise") }} and premise_size > size
),
lengths as (
    {% for length, ways in splits.items() %}
    select {{ length }} as size,
        sum(case premise_size when 0 then 0{% for items, count in ways.items() %} when {{ items }} then {{ count }}{% endfor %} end) as tests
    from {{ premises }}
    {{ "union all" if not loop.last }}
    {% endfor %}
),
{% endif %}
candidates as (
    select {{ rule_with_betas(standard, words, "context", "premise", "pairs") }}
        {% for count in ("wn", "wc", "ww") %}
        , premise.context_{{ count }} as inside_{{ count }}, context.context_{{ count }} - premise.context_{{ count }} as rest_{{ count }}
        {% endfor %}
    from pairs
    join {{ rules }} as context on {{ same(words, "context.context", "pairs.context") }}
    join {{ rules }} as premise on {{ same(words, "premise.context", "pairs.premise") }}
),
past as (
    select *, {{ side("group", "inside") }}, {{ side("control", "rest") }}
    from candidates join lengths using (size)
    where {{ past_alpha(standard) }}
),
tested as (
    select *, {{ beyond_chance(standard.level) }} as significant from past
)
select *, significant or {{ standard.all_findings | literal }} as counted from tested
