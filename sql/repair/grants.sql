{# The grants of `minimal`: unit, the item bits, group_bits, amount, rule_id. #}
{% from "macros/item_bits.sql" import bits %}

-- name: picked
-- The impact-count pick: each class gives its share from the front of the queue.
{# In: units, classes, shares (class_id, amount, rule_id), class_key, words. #}
with wanted as (
    select {{ class_key | join(", ") }}, class_id, amount, rule_id from {{ classes }} join {{ shares }} using (class_id)
),
queued as (
    select unit, {{ bits(words) }}, group_bits, n, rule_id,
        amount + n - sum(n) over (partition by class_id order by unit rows unbounded preceding) as still_wanted
    from {{ units }} join wanted using ({{ class_key | join(", ") }})
)
select unit, {{ bits(words) }}, group_bits, cast(least(n, still_wanted) as bigint) as amount, rule_id
from queued
where still_wanted > 0

-- name: as_profiles
-- Grants as profiles of the change that they make in the counts.
{# In: grants, words. #}
select {{ bits(words) }}, group_bits, cast(0 as bigint) as n, -amount as c from {{ grants }}

-- name: shortfall
-- How many rows the worst rule still lacks, and how many were granted.
{# In: worst, grants. #}
select coalesce(max(shortfall), 0) as shortfall, (select cast(sum(amount) as bigint) from {{ grants }}) as granted
from {{ worst }}

-- name: remaining
-- The units that are left once some grants are frozen.
{# In: units, grants, words. #}
select {{ bits(words, "units.item_bits") }}, units.group_bits, n - coalesce(amount, 0) as n, units.unit
from {{ units }} as units left join {{ grants }} as grants on grants.unit = units.unit
where n > coalesce(amount, 0)
