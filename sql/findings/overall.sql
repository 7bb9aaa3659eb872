{# Each group against the whole table.
   In: rules, terms. Out: the columns of `rule` in rule.sql, low and high. #}
{% from "macros/intervals.sql" import corrected, interval %}
{% from "macros/rule.sql" import rule %}
{% from "macros/significance.sql" import side %}
with whole as (
    select {{ rule(terms, "b", "b") }}, {{ side(terms, "group", "t1", "t2") }}, {{ side(terms, "control", "t3", "t4") }}
    from {{ rules }} as b
    where size = 0
)
select *, {{ interval(terms) }} from {{ corrected("whole") }}
