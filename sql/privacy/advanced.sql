{# The profiles of the classes that were cut. Picture all rows in a line, class by class: a class
   goes by the place where it starts, and `step` says when the cut at that place was made.
   In: open, cuts, census, domains, need, step. Out: as opened.sql. #}
{% from "privacy/cut.sql" import goes_left %}
with sided as (
    select profiles.*, l_n, r_n, l_varying, r_varying, {{ goes_left(census, domains) }} as is_left
    from {{ open }} as profiles
    join {{ cuts }} as cut on cut.class = profiles.class
)
select profile, {% for domain in domains %}q{{ domain.at }}, {% endfor %}{{ (census.counts + census.words + census.spots) | join(", ") }},
    case when is_left then class else class + l_n end as class,
    case when is_left then step else {{ step }} end as step,
    case when is_left then l_n else r_n end as size,
    case when is_left and l_n >= {{ 2 * need.k }} then l_varying when not is_left and r_n >= {{ 2 * need.k }} then r_varying else 0 end as varying
from sided
