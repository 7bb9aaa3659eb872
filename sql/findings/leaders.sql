{# The leading findings, each with the number of findings that it is the first to account for.
   In: findings, leaders, terms. Out: the columns of findings.sql, covers. #}
{% from "macros/folding.sql" import accounts_for %}
with assigned as (
    select *, case{% for leader in leaders %} when {{ accounts_for(leader, terms) }} then {{ loop.index }}{% endfor %} end as leader
    from {{ findings }}
    where counted
),
sizes as (
    select leader, count(*) as covers from assigned group by leader
)
select assigned.*, covers
from assigned join sizes on sizes.leader = assigned.leader
where false
    {% for leader in leaders %}
    or group_id = {{ leader.group_id }}
        {%- for word in terms.layout.words %} and w{{ word }} = {{ leader.context[word] }} and x{{ word }} = {{ leader.premise[word] }}{% endfor %}

    {% endfor %}
