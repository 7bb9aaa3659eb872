{# partition.sql says how classes and their cuts are numbered. #}
-- name: held
-- Count the sensitive values that each class holds in another version of the table.
{# In: profiles, members, quasi_codes, and that version's combinations and sensitive_codes.
   Out: class, the sensitive codes, row_count. #}
select class, {{ sensitive_codes | join(", ") }}, combination.row_count
from {{ combinations }} as combination
left join {{ profiles }} as profiles using ({{ quasi_codes | join(", ") }})
join {{ members }} as members using (profile)

-- name: undone_cuts
-- Of the two cuts that bound each failing class, choose the one that was made later.
{# In: members, failing (class). Out: class, the one that starts at that cut. #}
with neighbours as (
    select class, step, lead(class) over (order by class) as next_class, lead(step) over (order by class) as next_step
    from (select distinct class, step from {{ members }}) as classes
)
select case when next_step > step then next_class else class end as class
from neighbours
where class in (select class from {{ failing }})

-- name: merged
-- Make one class of those on both sides of each undone cut.
{# In: members, undone (from `undone_cuts`). Out: members. #}
with classes as (
    select distinct class, step from {{ members }}
),
merged as (
    select class as former_class,
        max(case when class = 0 or class not in (select class from {{ undone }}) then class end) over (order by class) as class
    from classes
)
select profile, merged.class, classes.step
from {{ members }} as members
join merged on former_class = members.class
join classes on classes.class = merged.class
