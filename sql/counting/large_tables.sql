{# Steps that speed up the sweep of a large table. #}
{% from "macros/item_bits.sql" import bits %}

-- name: in_groups
-- The profiles that are in some group, or else those that are in none.
{# In: profiles, members, inside. #}
select * from {{ profiles }} as profiles
where {{ "not" if not inside }} exists (select 1 from {{ members }} as members where members.group_bits = profiles.group_bits)

-- name: only_bits
-- The group_bits of some profiles if they all have the same, or else null.
{# In: profiles. #}
select case when min(group_bits) = max(group_bits) then min(group_bits) end as group_bits from {{ profiles }}

-- name: packed
-- Both counts in one column, which makes a sweep a fifth faster: n in the high half of a BIGINT and
-- c in the low half. Sums stay apart while the table has under 2^31 rows.
{# In: profiles, words. #}
select {{ bits(words) }}, group_bits, n * {{ 2 ** 32 }} + c as n from {{ profiles }}

-- name: packed_members
-- Members whose threshold can be compared with packed counts.
{# In: members. #}
select group_bits, group_id, least(least_rows, {{ 2 ** 31 - 1 }}) * {{ 2 ** 32 }} as least_rows from {{ members }}

-- name: unpacked
-- Packed counts as n and c again.
{# In: counts, words. #}
select {{ bits(words) }}, group_bits, packed.n >> 32 as n, packed.n & {{ 2 ** 32 - 1 }} as c from {{ counts }} as packed
