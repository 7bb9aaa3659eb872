{# In: binned, domains. Out: for each pair of places, their mean-square contingency, from 0 to 1. #}
with places (place) as (
    values {% for domain in domains %}({{ domain.at }}){{ ", " if not loop.last }}{% endfor %}

),
pairs as (
    select a.place as first, z.place as second
        {% for side in "az" %}
        , case {{ side }}.place {% for domain in domains %}when {{ domain.at }} then b{{ domain.at }} {% endfor %}end as {{ side }}_bin
        {% endfor %}
        , sum(n) as n
    from {{ binned }} as binned
    cross join (places as a join places as z on a.place < z.place)
    group by 1, 2, 3, 4
),
margins as (
    select *, sum(n) over (partition by first, second, a_bin) as a_n, sum(n) over (partition by first, second, z_bin) as z_n
    from pairs
)
select first, second,
    (sum(n * n / a_n / z_n) - 1) / greatest(least(count(distinct a_bin), count(distinct z_bin)) - 1, 1) as phi
from margins
group by first, second
