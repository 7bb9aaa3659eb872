{# In: members, undone (the places of cuts). Out: the members, with the classes on both sides of those cuts as one. #}
with classes as (
    select distinct class, step from {{ members }}
),
merged as (
    select class as former,
        max(case when class = 0 or class not in (select class from {{ undone }}) then class end) over (order by class) as class
    from classes
)
select profile, merged.class, classes.step
from {{ members }} as members
join merged on former = members.class
join classes on classes.class = merged.class
