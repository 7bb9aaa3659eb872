{# In: codes (domain.sql). Out: for each place, its distinct values, numbers and empty values. #}
select place, count(*) as distinct_values, count(number) as numbers, count(*) filter (where folded = '') as empties
from {{ codes }}
where leads
group by place
