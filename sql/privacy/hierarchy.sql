{# A domain in the order of a hierarchy: each node's values side by side, the commonest child first.
   In: domain, tree (number, folded, name1, ...), levels.
   Out: as domain.sql, and for each level i: name<i>, and node<i>, whose whole part numbers the
        node and whose fraction is half the loss of publishing it. #}
{% from "privacy/cells.sql" import spellings %}
{% set steps = range(levels, 0, -1) %}
{% macro path(level) %}{% for i in steps if i >= level %}name{{ i }}{{ ", " if not loop.last }}{% endfor %}{% endmacro %}
with sized as (
    select own.*
        {% for i in steps %}
        , name{{ i }}
        , sum(case when leads then n else 0 end) over (partition by {{ path(i) }}) as n{{ i }}
        {% if domain.numbers %}
        , max(spot) over (partition by {{ path(i) }}) - min(spot) over (partition by {{ path(i) }}) as width{{ i }}
        {% else %}
        , (sum(case when leads then 1 else 0 end) over (partition by {{ path(i) }}) - 1) / {{ [domain.values - 1, 1] | max }}e0 as width{{ i }}
        {% endif %}
        {% endfor %}
    from {{ spellings(domain) }} as own
    join {{ tree }} as tree
        on coalesce(tree.number, 2e300) = coalesce(own.number, 2e300) and coalesce(tree.folded, '') = coalesce(own.folded, '')
),
ordered as (
    select *, dense_rank() over (order by {% for i in steps %}n{{ i }} desc, name{{ i }}, {% endfor %}code) - 1 as in_order
    from sized
)
select place, spelling, stored, leads, number, folded, shown, cast(in_order as integer) as code, rarity, n,
    in_order / {{ [domain.values - 1, 1] | max }}e0 as spot
    {% for i in steps %}
    , name{{ i }}
    , min(in_order) over (partition by {{ path(i) }}) + case when name{{ i }} = '*' then 1 else least(width{{ i }}, 1) end / 2e0 as node{{ i }}
    {% endfor %}
from ordered
