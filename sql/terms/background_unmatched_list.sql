{# In: unmatched, most. Out: the commonest unmatched values, each with the number of all of them. #}
select place, min(raw) as raw, min(number) as number, shown, sum(n) as weight, count(*) over () as total
from {{ unmatched }}
group by place, shown
order by weight desc, place, shown
limit {{ most }}
