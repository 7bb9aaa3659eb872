{# The rules that are furthest from passing, in rows: current findings, and first findings that are
   still past alpha, however rare they have become.
   In: findings, first (the first findings, counted again), terms, most.
   Out: group_id, the words w and x, k_ax, k_x, k_ab, is_first, shortfall. #}
{% from "macros/rule.sql" import past_alpha %}
{% from "macros/words.sql" import rule_name, words %}
{% set name = rule_name(terms.layout) ~ ", k_ax, k_x, k_ab" %}
{% set shortfall = "cast(%s as double) / nullif(cast(%s as double) * scale, 0)" % (terms.excess, terms.excess_per_row) %}
with unmet as (
    select {{ name }}, premise_size, 1 as is_first, {{ shortfall }} as shortfall
    from {{ first }}
    where {{ past_alpha(terms) }}
    union all
    select {{ name }}, premise_size, 0, {{ shortfall }} from {{ findings }} where counted
),
{# Of the rules about one group and context, the worst nearly always brings the others along. #}
by_pair as (
    select *, row_number() over (
        partition by group_id, {{ words(terms.layout) }} order by shortfall desc nulls last, is_first desc, premise_size, {{ name }}
    ) as within_pair
    from unmet
)
select {{ name }}, is_first, shortfall
from by_pair
where within_pair = 1
order by shortfall desc, {{ name }}
limit {{ most }}
