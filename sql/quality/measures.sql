{% from "macros/item_bits.sql" import bits, rule_name, same_within, spelled %}
{% from "macros/rules.sql" import frequent %}

-- name: rule_sets
-- The sets of rules that the quality measures compare: how many each has before, after, and both times.
{# In: versions (a Rules for before and one for after), words and labels (the audit's), standard, has_groups,
       frequent_words, frequent_labels, context_masks (the bits of frequent rules that are not protected). #}
with
{% for version in versions %}
direct_{{ version.name }} as (
    select group_id, {{ bits(words, "context") }} from {{ version.findings }} where counted and kind = 'direct'
),
-- The other frequent rules about a group.
protective_{{ version.name }} as (
    select group_id, {{ bits(words, "context") }}
    from {{ version.rules }}
    where tested and {{ frequent(standard) }} and {{ has_groups | literal }}
    except select * from direct_{{ version.name }}
),
redlining_{{ version.name }} as (
    select distinct {{ bits(words, "premise") }} from {{ version.findings }} where counted and kind = 'indirect'
),
-- The other frequent adverse rules without a protected column.
harmless_{{ version.name }} as (
    select {{ bits(frequent_words) }}
    from {{ version.frequent }}
    where adverse = 1 and {{ same_within(context_masks, "item_bits", "item_bits") }}
        and {{ spelled(frequent_labels, "item_bits") }} not in (select {{ spelled(labels, "premise") }} from redlining_{{ version.name }})
),
frequent_{{ version.name }} as (
    select 0 as decision, {{ bits(frequent_words) }} from {{ version.frequent }} where adverse = 1
    union all
    select 1, {{ bits(frequent_words) }} from {{ version.frequent }} where favourable = 1
){{ "," if not loop.last }}
{% endfor %}
{% for name in ("direct", "protective", "redlining", "harmless", "frequent") %}
select '{{ name }}' as name,
    (select count(*) from {{ name }}_before) as before,
    (select count(*) from {{ name }}_after) as after,
    (select count(*) from (select * from {{ name }}_before intersect select * from {{ name }}_after) as common) as kept
{{ "union all" if not loop.last }}
{% endfor %}

-- name: finding_changes
-- By group, the findings that a repair found, removed and created.
{# In: before, after (findings), words. #}
with marked as (
    select {{ rule_name(words) }}, 1 as was, 0 as is_now from {{ before }} where counted
    union all
    select {{ rule_name(words) }}, 0, 1 from {{ after }} where counted
),
paired as (
    select group_id, max(was) as was, max(is_now) as is_now from marked group by {{ rule_name(words) }}
)
select group_id, count(*) filter (where was = 1) as found,
    count(*) filter (where is_now = 0) as removed, count(*) filter (where was = 0) as created
from paired
group by group_id

-- name: changed_by_group
-- The changed rows, by the protected conditions that they meet.
{# In: rows, changed (row_id). #}
select group_bits, count(*) as n
from {{ rows }} as counted semi join {{ changed }} as changed on changed.row_id = counted.row_id
group by group_bits
