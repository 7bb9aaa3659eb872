{# In: premises. Out: the groups that have a proxy with beta2 + gamma > 1. #}
select distinct group_id from {{ premises }} where strong
