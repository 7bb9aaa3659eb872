{# The frequent rules of a whole table, for either decision. #}
{% from "macros/item_bits.sql" import bits, size %}
{% from "macros/rules.sql" import confident %}

-- name: rules
-- The premises of the frequent rules, and for which decisions each is frequent.
{# In: counts, words, standard, support. Out: the item bits, adverse and favourable (0 or 1), weight (their sum). #}
with judged as (
    select {{ bits(words) }},
        case when c >= {{ support }} and {{ confident(standard, "c", "n") }} then 1 else 0 end as adverse,
        case when n - c >= {{ support }} and {{ confident(standard, "n - c", "n") }} then 1 else 0 end as favourable
    from {{ counts }}
    where {{ size(words, "item_bits") }} > 0
)
select *, adverse + favourable as weight from judged where adverse + favourable > 0

-- name: changed_rows
-- The rows that a repair changed, as they were before.
{# In: rows, changed (row_id). #}
select counted.* from {{ rows }} as counted semi join {{ changed }} as changed on changed.row_id = counted.row_id

-- name: flipped
-- What turning some rows' decisions around does to the counts.
{# In: profiles (of those rows, beforehand), words. #}
select {{ bits(words) }}, group_bits, cast(0 as bigint) as n, profiles.n - 2 * profiles.c as c from {{ profiles }} as profiles
