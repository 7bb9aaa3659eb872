{# Indirect findings in a table that lacks the protected columns. The test of chance is that of the
   proxy within the context.
   In: premises, known, rules, terms. Out: as findings.sql. #}
{% from "macros/rule.sql" import past_alpha, rule %}
{% from "macros/significance.sql" import beyond_chance, side %}
{% from "macros/words.sql" import anchor, same, subset, words %}
{% set layout = terms.layout %}
with promising as (
    select * from {{ premises }} where strong and frequent
),
{% if terms.background.rules %}
pairs as (select * from promising),
lengths as (select size, count(*) as tests from {{ premises }} group by size),
{% else %}
contexts as (
    select group_id, {{ words(layout) }}, size, group_n as k_ab, {{ anchor(layout) }} from {{ known }}
),
anchored as (
    select promising.*, {{ words(layout, "a") }}
    from promising join (select distinct {{ words(layout, "a") }} from contexts) as anchors on {{ subset(layout, "a", "x") }}
),
pairs as (
    select x.group_id, {{ words(layout) }}, {{ words(layout, "x") }}, k_ax, k_x, k_ab
    from contexts as b join anchored as x
        on x.group_id = b.group_id and {{ same(layout, "b.a", "x.a") }} and {{ subset(layout, "w", "x") }} and premise_size > size
),
{# A premise of k items splits into a context of j and a proxy in C(k, j) ways. #}
lengths as (
    {% for j in range([layout.max_length, 1] | max) %}
    select {{ j }} as size,
        sum(case premise_size when 0 then 0{% for k in range(j + 1, layout.max_length + 1) %} when {{ k }} then {{ comb(k, j) }}{% endfor %} end) as tests
    from {{ premises }}
    {{ "union all" if not loop.last }}
    {% endfor %}
),
{% endif %}
candidates as (
    select {{ rule(terms, "b", "x", "pairs") }}
        {% for count in terms.roles.counts %}
        , x.context_{{ count }} as inside_{{ count }}, b.context_{{ count }} - x.context_{{ count }} as rest_{{ count }}
        {% endfor %}
    from pairs
    join {{ rules }} as b on {{ same(layout, "b.w", "pairs.w") }}
    join {{ rules }} as x on {{ same(layout, "x.w", "pairs.x") }}
),
past as (
    select *, {{ side(terms, "inside", "t1", "t2") }}, {{ side(terms, "rest", "t3", "t4") }}
    from candidates join lengths using (size)
    where {{ past_alpha(terms) }}
),
tested as (
    select *, {{ beyond_chance() }} as significant from past
)
select *, significant or {{ terms.settings.all_findings | literal }} as counted from tested
