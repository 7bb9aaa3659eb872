{# Steps for the model of the controls alone. `table` is its coded.sql. #}
{% from "macros/item_bits.sql" import bits %}
{% from "macros/model.sql" import predicted %}

-- name: two_sides
-- The rows of a group and of those that it is compared with.
{# In: table, group_bits. #}
select * from {{ table }} where group_bits in ({{ group_bits | literal }})

-- name: expected
-- Profiles with the adverse rows that the controls alone would give them. Counts are scaled, to keep them whole.
{# In: table, blocks, lookups, words, scale. Out: the item bits, group_bits, n, c. #}
with {{ predicted(table, blocks, lookups) }}
select {{ bits(words) }}, group_bits,
    cast(round({{ scale }} * sum(trials)) as bigint) as n, cast(round({{ scale }} * sum(trials * chance)) as bigint) as c
from predicted
group by {{ bits(words) }}, group_bits
