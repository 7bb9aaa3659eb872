{# The rules that `minimal` is working on, and the classes of rows that they tell apart.
   `signatures` are columns with one bit for each context of such a rule. #}
{% from "macros/item_bits.sql" import bits, has_all, rule_name %}
{% from "macros/rules.sql" import past_alpha, reason %}

-- name: worst
-- The rules that are furthest from passing, in rows: current findings, and first findings that are
-- still past alpha, however rare they have become.
{# In: findings, first (the first findings, counted again), words, standard, most.
   Out: the rule's name and betas, is_first, shortfall. #}
with unmet as (
    {% for relation in (first, findings) %}
    select {{ rule_name(words) }}, group_in_premise, premise_rows, group_in_context, premise_size, {{ 1 if loop.first else 0 }} as is_first,
        cast({{ standard.excess }} as double) / nullif(cast({{ standard.excess_per_row }} as double) * scale, 0) as shortfall
    from {{ relation }}
    where {{ past_alpha(standard) if loop.first else "counted" }}
    {{ "union all" if loop.first }}
    {% endfor %}
),
-- Of the rules about one group and context, the worst nearly always brings the others along.
by_pair as (
    select *, row_number() over (
        partition by group_id, {{ bits(words, "context") }}
        order by shortfall desc nulls last, is_first desc, premise_size, {{ rule_name(words) }}, group_in_premise, premise_rows, group_in_context
    ) as within_pair
    from unmet
)
select {{ rule_name(words) }}, group_in_premise, premise_rows, group_in_context, is_first, shortfall
from by_pair
where within_pair = 1
order by shortfall desc, {{ rule_name(words) }}
limit {{ most }}

-- name: rules
-- The rules for the linear program, as they were counted at its start.
{# In: worst, counted (the same rules, counted then), words, groups, labels. Out: counted, with is_first and reason. #}
select counted.*, is_first, {{ reason(groups, labels) }} as reason
from {{ counted }} as counted join {{ worst }} using ({{ rule_name(words) }})
order by shortfall desc, {{ rule_name(words) }}

-- name: signed
-- Note which of some further contexts each unit lies in, one bit each.
{# In: units, signatures (for each new column its name and its contexts). #}
select *
    {% for name, contexts in signatures.items() %}
    , cast(0
        {% for context in contexts %}
        + case when {{ has_all(context) }} then cast({{ 2 ** loop.index0 }} as bigint) else 0 end
        {% endfor %}
    as bigint) as {{ name }}
    {% endfor %}
from {{ units }}

-- name: classes
-- Units grouped by the working rules that cover them. These are the linear program's variables.
{# In: units, class_key (group_bits and the signatures), grants (of the round before, or none).
   Out: class_id (from 0), n, held (rows granted so far), the key. #}
select row_number() over (order by {{ class_key | join(", ") }}) - 1 as class_id,
    cast(sum(n) as bigint) as n,
    cast({{ "coalesce(sum(amount), 0)" if grants else "0" }} as bigint) as held,
    {{ class_key | join(", ") }}
from {{ units }}
{% if grants %}
left join (select unit, amount from {{ grants }}) as grants using (unit)
{% endif %}
group by {{ class_key | join(", ") }}

-- name: class_list
-- The classes in order, for the linear program.
{# In: classes. #}
select * from {{ classes }} order by class_id
