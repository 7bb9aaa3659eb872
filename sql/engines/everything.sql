{# In: relation. #}
select * from {{ relation }}
