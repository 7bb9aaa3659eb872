{# In: findings. Out: those that count. #}
select * from {{ findings }} where counted
