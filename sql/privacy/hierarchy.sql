{% from "macros/domains.sql" import spellings, values %}
-- name: lacking
-- List some of a column's values that its hierarchy lacks.
{# In: domain, tree (number, folded, name_1, ...). Out: shown, number, lacking (how many in all). #}
select shown, number, count(*) over () as lacking
from {{ values(domain) }} as domain_values
where not exists (select 1 from {{ tree }} as tree where tree.number = domain_values.number)
    and not exists (select 1 from {{ tree }} as tree where tree.folded = domain_values.folded)
order by row_count desc, code
limit 5

-- name: codes
-- Number a column's values in its hierarchy's order: each node's side by side, the commonest child first.
{# In: domain, tree (number, folded, name_1, ...), paths (for each level from the top, the names down to it).
   Out: as domain.sql, and name_<level> and node_<level> for each level. #}
with nodes as (
    select spellings.*
        {% for level, path in paths.items() %}
        , name_{{ level }}
        , sum(case when is_main_spelling then row_count else 0 end) over (partition by {{ path | join(", ") }}) as node_rows_{{ level }}
        {% if domain.numbers %}
        , max(scaled) over (partition by {{ path | join(", ") }}) - min(scaled) over (partition by {{ path | join(", ") }}) as node_loss_{{ level }}
        {% else %}
        , (sum(case when is_main_spelling then 1 else 0 end) over (partition by {{ path | join(", ") }}) - 1) / {{ domain.gaps }}e0 as node_loss_{{ level }}
        {% endif %}
        {% endfor %}
    from {{ spellings(domain) }} as spellings
    join {{ tree }} as tree
        on coalesce(tree.number, 2e300) = coalesce(spellings.number, 2e300) and coalesce(tree.folded, '') = coalesce(spellings.folded, '')
),
ordered as (
    select *, dense_rank() over (order by {% for level in paths %}node_rows_{{ level }} desc, name_{{ level }}, {% endfor %}code) - 1 as in_order
    from nodes
)
-- The whole part of a node column numbers the node. Its fraction is half the loss of publishing that node.
select place, spelling, stored, is_main_spelling, number, folded, shown, cast(in_order as integer) as code, rarity, row_count,
    in_order / {{ domain.gaps }}e0 as scaled
    {% for level, path in paths.items() %}
    , name_{{ level }}
    , min(in_order) over (partition by {{ path | join(", ") }})
        + case when name_{{ level }} = '*' then 1 else least(node_loss_{{ level }}, 1) end / 2e0 as node_{{ level }}
    {% endfor %}
from ordered
