{# In: measured (diversity.sql). Out: for each place, the least l of each kind and the greatest distance. #}
select place, min(distinct_l), min(entropy_l), min(recursive_l), min(frequency_l), max(distance)
from {{ measured }}
group by place
