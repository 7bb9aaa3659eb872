{# In: profiles. Out: n, the rows that are alone with their quasi-identifiers. #}
select count(*) as n from {{ profiles }} where n = 1
