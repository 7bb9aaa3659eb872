{# In: members, failing (class). Out: class, the place of the later of the two cuts that bound each failing class. #}
select case when next_step > step then next_class else class end as class
from (
    select class, step, lead(class) over (order by class) as next_class, lead(step) over (order by class) as next_step
    from (select distinct class, step from {{ members }}) as classes
) as bounded
where class in (select class from {{ failing }})
