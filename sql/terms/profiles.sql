{% from "macros/counts.sql" import count_rows %}
{% from "macros/item_bits.sql" import bits, encoded, subset %}

-- name: count
-- The one-hot table, with equal rows folded into one profile.
{# In: rows, words, encoding, weighting. Out: the item bits, group_bits, and the counts. #}
with one_hot as (
    select {{ encoded(encoding) }}, group_bits, adverse, weight
    from {{ rows }}
)
select {{ bits(words) }}, group_bits, {{ count_rows(weighting) }}
from one_hot
group by {{ bits(words) }}, group_bits

-- name: of_background
-- A background's profiles, with their weight as the count.
{# In: profiles, words, count. Out: the item bits, group_bits, n. #}
select {{ bits(words) }}, group_bits, {{ count }} as n from {{ profiles }}

-- name: in_given_rules
-- How many rows lie in the premise of some given rule.
{# In: profiles, rules, words. Out: n. #}
select cast(coalesce(sum(n), 0) as bigint) as n
from {{ profiles }} as profiles
semi join (select distinct {{ bits(words, "premise") }} from {{ rules }}) as premises
    on {{ subset(words, "premises.premise", "profiles.item_bits") }}
