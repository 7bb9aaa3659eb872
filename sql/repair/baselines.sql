{# The whole-group baselines. `source` is the table's rows, and `rows` those of them that count as decisions. #}

-- name: borderline
-- The first rows in the queue, for each combination of protected conditions and each decision.
{# In: units, quotas (group_bits, adverse, amount, rule_id). Out: unit, amount, rule_id. #}
with queued as (
    select unit, n, rule_id,
        amount + n - sum(n) over (partition by group_bits, adverse order by unit rows unbounded preceding) as still_wanted
    from {{ units }} join {{ quotas }} using (group_bits, adverse)
)
select unit, cast(least(n, still_wanted) as bigint) as amount, rule_id from queued where still_wanted > 0

-- name: resampled
-- The table with some rows dropped and others repeated.
{# In: source, rows, quotas (group_bits, adverse, copies: of every row, and change: to that for a chosen row),
       chosen, numbers (copy: 1, 2, ...). #}
with counted as (
    select counted.row_id, copies + case when chosen.row_id is null then 0 else change end as copies
    from (select row_id, copies, change from {{ rows }} join {{ quotas }} using (group_bits, adverse)) as counted
    left join {{ chosen }} as chosen on chosen.row_id = counted.row_id
)
select source.*
from {{ source }} as source
left join counted on counted.row_id = source.row_id
join {{ numbers }} as numbers on numbers.copy <= coalesce(copies, 1)

-- name: reweighed
-- The table with a weight for each row. Rows that are not decisions get 1.
{# In: source, rows, weights (group_bits, adverse, factor), position (of the new column). #}
select source.*, coalesce(factor, 1) as c{{ position }}
from {{ source }} as source
left join (select row_id, factor from {{ rows }} join {{ weights }} using (group_bits, adverse)) as weighed on weighed.row_id = source.row_id

-- name: projected
-- The table with only some of its columns.
{# In: source, fields, blank (fields to keep, but empty). #}
select row_id
    {% for field in fields %}
    , {% if field in blank %}cast(null as {{ field.sql_type }}){% else %}c{{ field.position }}{% endif %} as c{{ loop.index0 }}
    {% endfor %}
from {{ source }}
