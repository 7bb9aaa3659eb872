{# From amounts of units to rows. Within a unit rows go by a hash, of the key or else of the row and
   its occurrence, so that a sorted table does not concentrate the changes.
   In: rows, table, pool, units, key, picks (unit, amount, rule_id).
   Out: row_id, rule_id, the unit's key, and the text of each of `fields` as old<i>. #}
{% from "macros/reading.sql" import text %}
{% from "repair/unit.sql" import unit_columns %}
{% set unit = pool.key | join(", ") %}
with wanted as (
    select unit, {{ unit }} from {{ units }} where unit in (select unit from {{ picks }})
),
spans as (
    select unit, rule_id, amount, sum(amount) over (partition by unit order by rule_id rows unbounded preceding) as upto
    from {{ picks }}
),
hashed as (
    select row_id, unit, {{ unit }},
        {% for field in fields %}
        {{ text(field) }} as old{{ field.position }},
        {% endfor %}
        md5(concat_ws('|'{% for field in ([key] if key else table.fields) %}, coalesce({{ text(field) }}, ''){% endfor %})) as digest
    from (
        select row_id{% for field in table.fields %}, c{{ field.position }}{% endfor %}, {{ unit_columns(pool) }}
        from {{ rows }}
        {{ "where adverse = 1" if pool.grants_only }}
    ) as one_hot
    join wanted using ({{ unit }})
),
distinguished as (
    select *, row_number() over (partition by digest order by row_id) as occurrence from hashed
),
queued as (
    select *, row_number() over (partition by unit order by md5(concat(digest, occurrence))) as turn
    from distinguished
)
select row_id, rule_id, {{ unit }}{% for field in fields %}, old{{ field.position }}{% endfor %}

from queued join spans using (unit)
where turn <= upto and turn > upto - amount
