{# From picked units to the change table: step, row_id, place, old, new, reason. #}
{% from "macros/units.sql" import unit_columns %}

-- name: chosen
-- From amounts of units to rows. Within a unit rows go by a hash, of the key or else of the row and
-- its occurrence, so that a sorted table does not concentrate the changes.
{# In: rows, positions (of the table's columns), unit, only_adverse, units, picks (unit, amount, rule_id),
       hashed (the texts that identify a row), edited (the text of each column to change, by position).
   Out: row_id, rule_id, the unit's key, and old_<position>. #}
with wanted as (
    select unit, {{ unit.key | join(", ") }} from {{ units }} where unit in (select unit from {{ picks }})
),
spans as (
    select unit, rule_id, amount, sum(amount) over (partition by unit order by rule_id rows unbounded preceding) as upto
    from {{ picks }}
),
one_hot as (
    select row_id{% for position in positions %}, c{{ position }}{% endfor %}, {{ unit_columns(unit) }}
    from {{ rows }}
    {{ "where adverse = 1" if only_adverse }}
),
hashed as (
    select row_id, unit, {{ unit.key | join(", ") }},
        {% for position, text in edited.items() %}
        {{ text }} as old_{{ position }},
        {% endfor %}
        md5(concat_ws('|'{% for text in hashed %}, coalesce({{ text }}, ''){% endfor %})) as digest
    from one_hot join wanted using ({{ unit.key | join(", ") }})
),
distinguished as (
    select *, row_number() over (partition by digest order by row_id) as occurrence from hashed
),
queued as (
    select *, row_number() over (partition by unit order by md5(concat(digest, occurrence))) as turn
    from distinguished
)
select row_id, rule_id, {{ unit.key | join(", ") }}{% for position in edited %}, old_{{ position }}{% endfor %}

from queued join spans using (unit)
where turn <= upto and turn > upto - amount

-- name: written
-- What to write in the chosen rows. A cell is left alone if its row meets the wanted condition already.
{# In: chosen, new_values (rule_id, step, reason, place, new, and that condition as the bit `held` of the column
       that `word` numbers in bit_columns), positions (of the columns to change). #}
select step, row_id, place,
    case place{% for position in positions %} when {{ position }} then old_{{ position }}{% endfor %} end as old,
    new, reason
from {{ chosen }} join {{ new_values }} using (rule_id)
where (case word{% for name in bit_columns %} when {{ loop.index0 }} then {{ name }}{% endfor %} end & held) = 0

-- name: none
-- A change table with no change in it.
{# In: rows. #}
select 1 as step, row_id, 0 as place, '' as old, '' as new, '' as reason from {{ rows }} where false

-- name: later
-- Changes that come after so many steps.
{# In: changes, steps. #}
select step + {{ steps }} as step, row_id, place, old, new, reason from {{ changes }}

-- name: last_step
-- The number of the last step.
{# In: changes. #}
select coalesce(max(step), 0) as step from {{ changes }}

-- name: counts
-- The cells changed for each step and reason, without what a reason says of its own row.
{# In: changes, own_part (how that starts). #}
select step, split_part(reason, {{ own_part | literal }}, 1) as reason, count(*) as cells from {{ changes }} group by 1, 2

-- name: by_value
-- How many cells went from each value to each other.
{# In: changes, most. #}
select place, trim(coalesce(old, '')) as old, trim(new) as new, count(*) as cells
from {{ changes }}
group by 1, 2, 3
order by cells desc, 1, 2, 3
limit {{ most }}
