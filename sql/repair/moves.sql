{# The rows that a published method moves for one rule. `bit_columns` are the item bits and group_bits. #}
{% from "macros/units.sql" import has_bits %}

-- name: pick
-- The impact-count pick: the first rows in the queue that qualify and have not been changed, and what they become.
{# In: units, taken (earlier picks, or none), move, rule_id, bit_columns.
   Out: unit, rule_id, amount, the bit columns and adverse, and the same after the change as new_<name>. #}
with qualified as (
    select unit, {{ bit_columns | join(", ") }}, adverse, n{{ " - coalesce(used, 0)" if taken }} as n
    from {{ units }}
    {% if taken %}
    left join (select unit, sum(amount) as used from {{ taken }} group by unit) as taken using (unit)
    {% endif %}
    where adverse = {{ move.adverse }} and {{ has_bits(move.inside) }}
        {% for bits in move.outside %}
        and not {{ has_bits(bits) }}
        {% endfor %}
),
front as (
    select * from qualified where n > 0 order by unit limit {{ move.amount }}
),
queued as (
    select *, {{ move.amount }} + n - sum(n) over (order by unit rows unbounded preceding) as still_wanted from front
)
select unit, {{ rule_id }} as rule_id, cast(least(n, still_wanted) as bigint) as amount,
    {% for name in bit_columns %}
    {{ name }},
    {{ name }}
        {% for edit in move.edits if name in edit.clears and edit.clears[name] %}
        + case when ({{ edit.word }} & {{ edit.held }}) = 0 then {{ edit.sets[name] }} - ({{ name }} & {{ edit.clears[name] }}) else 0 end
        {% endfor %}
        as new_{{ name }},
    {% endfor %}
    adverse, {{ move.new_adverse }} as new_adverse
from queued
where still_wanted > 0

-- name: as_profiles
-- Picks as profiles of the change in the counts: each leaves its old profile and joins its new one.
{# In: picks, bit_columns. #}
select {{ bit_columns | join(", ") }}, -amount as n, -amount * adverse as c from {{ picks }}
union all
select {% for name in bit_columns %}new_{{ name }}, {% endfor %}amount, amount * new_adverse from {{ picks }}

-- name: spelling
-- The commonest value that meets a condition, as the table writes it.
{# In: rows, condition, text and number (the column's readings; the number may be none). Out: raw, number. #}
select {{ text }} as raw, {% if number %}min({{ number }}){% else %}cast(null as double){% endif %} as number
from {{ rows }}
where {{ condition }}
group by 1
order by count(*) desc, 2, 1
limit 1
