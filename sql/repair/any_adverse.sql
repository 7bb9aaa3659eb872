{# In: profiles. Out: n, the number of adverse rows. #}
select sum(c) as n from {{ profiles }}
