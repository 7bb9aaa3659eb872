{# In: relation. Out: its number of rows. #}
select count(*) as n from {{ relation }}
