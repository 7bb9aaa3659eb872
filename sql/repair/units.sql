{# Rows that nothing can tell apart, folded into units.
   In: rows, pool (which gives the roles, layouts, rank column and which rows are candidates).
   Out: the pool's key (words w, words f of the frequent rules, group_bits, adverse, rank), n. #}
{% from "repair/unit.sql" import unit_columns %}
select {{ pool.key | join(", ") }}, count(*) as n
from (
    select {{ unit_columns(pool) }}
    from {{ rows }}
    {% if pool.grants_only %}
    where adverse = 1{% if not pool.terms.background %} and (group_bits & {{ pool.roles.protected_bits }}) <> 0{% endif %}

    {% endif %}
) as one_hot
group by {{ pool.key | join(", ") }}
