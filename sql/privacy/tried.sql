{# The sensitive values on each side of each proposed cut.
   In: open, cuts, census, domains.
   Out: class (which stands for the class, the choice and the side), the sensitive q<position>, n. #}
{% from "privacy/cut.sql" import goes_left %}
{% set codes %}{% for domain in census.sensitive %}q{{ domain.at }}{{ ", " if not loop.last }}{% endfor %}{% endset %}
with sided as (
    select profile, cast(cut.class as bigint) * 256 + 2 * choice + case when {{ goes_left(census, domains) }} then 0 else 1 end as class
    from {{ open }} as profiles
    join {{ cuts }} as cut on cut.class = profiles.class
),
held as (
    select profile, {{ codes }}, combination.n
    from {{ census.combinations }} as combination
    left join {{ census.profiles }} as profiles using ({% for domain in census.quasi %}q{{ domain.at }}{{ ", " if not loop.last }}{% endfor %})
)
select class, {{ codes }}, cast(sum(n) as bigint) as n
from sided join held using (profile)
group by class, {{ codes }}
