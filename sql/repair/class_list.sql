{# In: classes. Out: the same, in order. #}
select * from {{ classes }} order by class_id
