{# In: open, cuts. Out: profile, class, step, for the classes that have no cut. #}
select profile, class, step
from {{ open }} as profiles
where not exists (select 1 from {{ cuts }} as cut where cut.class = profiles.class)
