{# The premises of the frequent rules FR, for either decision.
   In: counts, layout, terms, support. Out: the words, adverse and favourable (whether that rule is frequent), weight (how many are). #}
{% from "macros/rule.sql" import confident %}
{% from "macros/words.sql" import has_any, words %}
with judged as (
    select {{ words(layout) }},
        case when c >= {{ support }} and {{ confident(terms, "c", "n") }} then 1 else 0 end as adverse,
        case when n - c >= {{ support }} and {{ confident(terms, "n - c", "n") }} then 1 else 0 end as favourable
    from {{ counts }}
    where {{ has_any(layout.all_masks) }}
)
select *, adverse + favourable as weight from judged where adverse + favourable > 0
