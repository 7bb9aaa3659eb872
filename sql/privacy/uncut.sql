{# In: profiles. Out: profile, class, step, for one class of them all. #}
select profile, 0 as class, 0 as step from {{ profiles }}
