{# Small results that sum up an audit. #}
{% from "macros/chance.sql" import side, with_intervals %}
{% from "macros/rules.sql" import cause_of, rule %}

-- name: counted
-- The rules past alpha that count as findings.
{# In: findings. #}
select * from {{ findings }} where counted

-- name: tally
-- How many findings of each kind each group has, and how many rules past alpha do not count.
{# In: findings, has_explained. Out: group_id, direct, indirect, explained, uncounted (possibly by chance). #}
{% set explained = "explained" if has_explained else "false" %}
select group_id,
    count(*) filter (where counted and kind = 'direct') as direct,
    count(*) filter (where counted and kind = 'indirect') as indirect,
    count(*) filter (where {{ explained }}) as explained,
    count(*) filter (where not counted and not {{ explained }}) as uncounted
from {{ findings }}
group by group_id

-- name: overall
-- Each group over the whole table.
{# In: rules, words, standard. Out: the columns of `rule` in macros/rules.sql, low and high. #}
with whole as (
    select {{ rule(standard, words, "context", "context") }}, {{ side("group", "group") }}, {{ side("control", "control") }}
    from {{ rules }} as context
    where size = 0
)
{{ with_intervals(standard, "whole") }}

-- name: short_rules
-- The rules about contexts of at most one item, and any one of two items, which says how many of those are tested.
{# In: rules. #}
select * from {{ rules }} where size <= 1
union all
select * from (select * from {{ rules }} where size = 2 limit 1) as any_one

-- name: by_cause
-- How many findings each cause is given.
{# In: findings, claims. #}
select cause, count(*) as findings
from (select {{ cause_of(claims) }} as cause from {{ findings }} where counted) as given
group by cause

-- name: of_errors
-- The findings on both sides of the truth, each with the error that it is about.
{# In: sides (findings/described.sql, by error). Out: error, and the columns of findings/described.sql. #}
select *
from (
    {% for error, findings in sides.items() %}
    select {{ error | literal }} as "error", described.* from {{ findings }} as described{{ " union all" if not loop.last }}
    {% endfor %}
) as both_sides
order by affected desc, "error", kind, "group", context, proxy
