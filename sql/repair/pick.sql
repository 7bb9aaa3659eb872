{# The impact-count pick of a published method: the first rows in the queue that qualify and have not
   been changed, and what they become.
   In: units, taken (earlier picks, or none), move, rule_id, words (their names, the cell's last).
   Out: unit, rule_id, amount, the words and adverse, and the same after the change as new_<name>. #}
{% macro has(bits) -%}
    (true{% for name, mask in bits.items() if mask %} and ({{ name }} & {{ mask }}) = {{ mask }}{% endfor %})
{%- endmacro %}
with qualified as (
    select unit, {{ words | join(", ") }}, adverse, n{{ " - coalesce(used, 0)" if taken }} as n
    from {{ units }}
    {% if taken %}
    left join (select unit, sum(amount) as used from {{ taken }} group by unit) as taken using (unit)
    {% endif %}
    where adverse = {{ move.adverse }} and {{ has(move.inside) }}{% for bits in move.outside %} and not {{ has(bits) }}{% endfor %}

),
front as (
    select * from qualified where n > 0 order by unit limit {{ move.amount }}
),
queued as (
    select *, {{ move.amount }} + n - sum(n) over (order by unit rows unbounded preceding) as still_wanted from front
)
select unit, {{ rule_id }} as rule_id, cast(least(n, still_wanted) as bigint) as amount,
    {% for name in words %}
    {{ name }},
    {{ name }}{% for edit in move.edits if edit.clears.get(name) %}
        + case when ({{ edit.word }} & {{ edit.held }}) = 0 then {{ edit.sets[name] }} - ({{ name }} & {{ edit.clears[name] }}) else 0 end
    {%- endfor %} as new_{{ name }},
    {% endfor %}
    adverse, {{ move.new_adverse }} as new_adverse
from queued
where still_wanted > 0
