{% from "macros/item_bits.sql" import bits, group_label, has_all, rule_name, same_within, size, spelled %}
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

-- name: new_findings
-- The findings of the groups that were not named, that an earlier audit lacks. The two number their groups apart.
{# In: later and earlier (findings; or none), later_groups, earlier_groups, named (labels), words. #}
with created as (
    select {{ group_label(later_groups) }} as label, {{ bits(words, "context") }}, {{ bits(words, "premise") }} from {{ later }} where counted
    {% if earlier %}
    except
    select {{ group_label(earlier_groups) }}, {{ bits(words, "context") }}, {{ bits(words, "premise") }} from {{ earlier }} where counted
    {% endif %}
)
select * from created where label not in ({{ named | literal }})

-- name: new_by_group
-- How many of those each group has.
select label, count(*) as findings from {{ created }} group by label

-- name: new_contexts
-- The widest contexts of those findings.
select {{ bits(words, "context") }} from {{ created }}
group by {{ bits(words, "context") }}
order by {{ size(words, "context") }}, {{ bits(words, "context") }}
limit {{ most }}

-- name: cause_rates
-- The adverse rate of each cause's rows, and that of the rows that they are compared with.
{# In: profiles, causes (a CauseRows for each), rows and adverse (the counts to go by). Out: one row, in that order. #}
with marked as (
    select {{ rows }} as n, {{ adverse }} as c
        {% for cause in causes %}
        , case
            when not ({{ has_all(cause.context) }}) then 'outside'
            when {{ has_all(cause.proxy) }} and (group_bits & {{ cause.mask }}) = {{ cause.mask }} then 'own'
            when (group_bits & {{ cause.barring }}) = 0 then 'control'
        end as side_{{ loop.index }}
        {% endfor %}
    from {{ profiles }}
)
select
    {% for _ in causes %}
    {% set cause = loop.index %}
    {% for side in ("own", "control") %}
    cast(sum(case when side_{{ cause }} = '{{ side }}' then c end) as double)
        / nullif(sum(case when side_{{ cause }} = '{{ side }}' then n end), 0) as {{ side }}_{{ cause }}{{ "," if loop.first }}
    {% endfor %}
    {{ "," if not loop.last }}
    {% endfor %}
from marked

-- name: changed_by_group
-- The changed rows, by the protected conditions that they meet.
{# In: rows, changed (row_id). #}
select group_bits, count(*) as n
from {{ rows }} as counted semi join {{ changed }} as changed on changed.row_id = counted.row_id
group by group_bits
