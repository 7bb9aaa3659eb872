{# In: profiles. Out: their group_bits if they all have the same one, or else null. #}
select case when min(group_bits) = max(group_bits) then min(group_bits) end as group_bits from {{ profiles }}
