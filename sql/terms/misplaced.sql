-- How well each column tells who meets the conditions on a protected column: the rows that the best guess
-- from its value gets wrong, and those that the best guess without it does.
{# In: values (columns/values.sql), places, conditions (protected, own_bit, column_bits, barred).
   Out: place, protected, misplaced, without_it. #}
with by_value as (
    select place, protected, own_bit, sum(n) as n, sum(case when (group_bits & own_bit) <> 0 then n else 0 end) as inside
    from {{ values }}
    -- Rows that are in no group and are no control rows, such as the unknown, say nothing.
    join {{ conditions }} as conditions on (group_bits & (column_bits + barred)) <> barred
    where place in ({{ places | literal }})
    group by place, protected, own_bit, raw, stored
),
by_condition as (
    select place, protected, sum(least(inside, n - inside)) as misplaced, least(sum(inside), sum(n - inside)) as without_it
    from by_value
    group by place, protected, own_bit
)
select place, protected, cast(sum(misplaced) as bigint) as misplaced, cast(sum(without_it) as bigint) as without_it
from by_condition
group by place, protected
order by place, protected
