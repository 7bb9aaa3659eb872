-- name: problems
-- With values that were recoded or lost there would be no findings, and a test would pass. So look for that.
{# In: required (conditions that some row must meet, each with what to say if none does). #}
select case
    when coalesce(sum(adverse), 0) = 0 then 'dprevent: no decision is adverse'
    when sum(adverse) = count(*) then 'dprevent: every decision is adverse'
    {% for condition, problem in required %}
    when count(case when {{ condition }} then 1 end) = 0 then {{ problem | literal }}
    {% endfor %}
    end as problem
from decisions
union all
select case when count(*) = 0 then 'dprevent: there is no row in any protected group' end from members

-- name: findings
-- The findings, or else an error. The outer join gives a row even when nothing is found, so no engine can skip the check.
{# In: four_fifths (whether the groups that fail it are returned too). #}
select found.*
from (select min(problem) as problem from problems) as first_problem
left join (select * from described{{ " union all select * from failing" if four_fifths }}) as found on true
where case when problem is null then found.kind else cast(error(problem) as varchar) end is not null
order by affected desc, kind, "group", context, proxy
