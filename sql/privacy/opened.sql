{# Every profile, in the class that it starts from.
   In: census, members (profile, class, step), domains, need.
   Out: profiles.sql, class, step, size, varying (0 for a class too small to cut). #}
with placed as (
    select profiles.*, class, step from {{ census.profiles }} as profiles join {{ members }} as members using (profile)
)
select placed.*, size, cast(case when size >= {{ 2 * need.k }} then {{ 2 ** (domains | length) - 1 }} else 0 end as bigint) as varying
from placed
join (select class, cast(sum(n) as integer) as size from placed group by class) as sizes using (class)
