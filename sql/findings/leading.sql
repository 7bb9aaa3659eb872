{# The few findings that stand for the others. `leaders` are those chosen so far. #}
{% from "macros/item_bits.sql" import has_all, rule_name %}
{% from "macros/rules.sql" import accounts_for, affected, gap %}

-- name: unaccounted
-- The findings that no leader accounts for, those that affect most people first.
{# In: findings, leaders, words, standard, most. Out: kind, the rule's name, gap. #}
select kind, {{ rule_name(words) }}, {{ gap(standard) }} as gap
from {{ findings }}
where counted
    {% for leader in leaders %}
    and not {{ accounts_for(standard, leader) }}
    {% endfor %}
order by {{ affected(standard) }} desc, premise_size, kind, size, {{ rule_name(words) }}
limit {{ most }}

-- name: leaders
-- The leading findings, each with the number of findings that it is the first to account for.
{# In: findings, leaders, words, standard. Out: the columns of findings.sql, covers. #}
with assigned as (
    select *,
        case
            {% for leader in leaders %}
            when {{ accounts_for(standard, leader) }} then {{ loop.index }}
            {% endfor %}
        end as leader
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
        {% for word in words %}
        and context_{{ word }} = {{ leader.context[word] }} and premise_{{ word }} = {{ leader.premise[word] }}
        {% endfor %}
    {% endfor %}

-- name: adverse_rows
-- The adverse decisions of a leader's group that lie in its premise, each counted once.
{# In: profiles, leaders. Out: n. #}
select cast(coalesce(sum(c), 0) as bigint) as n
from {{ profiles }}
where false
    {% for leader in leaders %}
    or (group_bits & {{ leader.mask }}) = {{ leader.mask }} and {{ has_all(leader.premise) }}
    {% endfor %}
