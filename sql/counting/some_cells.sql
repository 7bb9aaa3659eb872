{# The profiles that are in some group, or else those that are in none.
   In: profiles, members, inside. #}
select * from {{ profiles }} as profiles
where {{ "not" if not inside }} exists (select 1 from {{ members }} as members where members.group_bits = profiles.group_bits)
