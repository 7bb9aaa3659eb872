{# What an audit's redlining rules say about causes. #}
{% from "macros/item_bits.sql" import rule_name %}

-- name: single_items
-- The items that are, by themselves, the proxy of a redlining rule.
{# In: findings, words. Out: group_id, and the item's bits. #}
select distinct group_id
    {% for word in words %}
    , premise_{{ word }} - context_{{ word }} as proxy_{{ word }}
    {% endfor %}
from {{ findings }}
where counted and kind = 'indirect' and premise_size = size + 1

-- name: widest
-- The redlining rules with the fewest conditions, and among those the ones that harm most people.
{# In: findings, words, most. Out: the rule's name, and the counts of its premise and its context. #}
select {{ rule_name(words) }}, premise_n, premise_c, context_n, context_c,
    group_adverse, group_favourable, control_adverse, control_favourable
from {{ findings }}
where counted and context_n > premise_n
order by premise_size, size, premise_c - premise_n * cast(context_c - premise_c as double) / (context_n - premise_n) desc, {{ rule_name(words) }}
limit {{ most }}
