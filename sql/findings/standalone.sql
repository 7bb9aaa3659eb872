{# The whole audit as one query that needs no dprevent, and returns the findings.

   It must find values that appear after it was written, so an item is its label and not a bit: word i
   is column i's label, or ''. The sweep is a chain of CTEs, and the rest is the audit's own templates.
   In: table, fields, terms (with a TextLayout), slots (for each protected column, its conditions;
       none stands for the column's own values), bins (by column),
       required (the conditions that some row must meet). #}
{% from "macros/counts.sql" import count_rows, totals %}
{% from "macros/reading.sql" import any_holds, filled, fold, holds, row_text %}
{% from "macros/words.sql" import first, length, words %}
{% set layout, roles, settings = terms.layout, terms.roles, terms.settings %}
{% set columns = roles.columns %}

{# What makes two cells one value, and how a cell would be labelled. #}
{% macro key(name) -%}
    {%- set at = columns[name].field.position -%}
    {%- if bins[name] -%}
    case {% for item in bins[name] %}when {{ holds(item, columns) }} then {{ item.label | literal }} {% endfor %}else nullif({{ fold(row_text(columns[name])) }}, '') end
    {%- else -%}
    {{ "coalesce(cast(number_%d as varchar), " % at if columns[name].format else "(" }}nullif({{ fold(row_text(columns[name])) }}, ''))
    {%- endif -%}
{%- endmacro %}
{% macro label(name) -%}
    {%- set at = columns[name].field.position -%}
    case {% for item in bins[name] %}when {{ holds(item, columns) }} then {{ item.label | literal }} {% endfor %}when true then {{ (name ~ "=") | literal }} || {% if columns[name].format %}regexp_replace(trim({{ row_text(columns[name]) }}), '[.]0+$', '', 'g'){% else %}trim(text_{{ at }}){% endif %} end
{%- endmacro %}

with source as ({% with key = none, order = none %}{% include "tables/table_rows.sql" %}{% endwith %}),
decisions as ({{ decisions }}),
labelled as (
    select adverse, weight, group_bits as reference
        {% for name in layout.names %}
        , {{ key(name) }} as k{{ loop.index0 }}, {{ label(name) }} as l{{ loop.index0 }}
        {% endfor %}
        {% for slot in slots %}
        {% if slot.match %}
        , case when {{ holds(slot.match, columns) }} then {{ slot.match.label | literal }} end as gk{{ loop.index0 }}, {{ slot.match.label | literal }} as gl{{ loop.index0 }}
        {% else %}
        , case when {{ filled(columns[slot.column]) }}
            and not coalesce({{ any_holds(roles.reference | selectattr("column", "eq", slot.column) | list, columns) }}, false)
            then {{ key(slot.column) }} end as gk{{ loop.index0 }}, {{ label(slot.column) }} as gl{{ loop.index0 }}
        {% endif %}
        {% endfor %}
    from decisions
),
profiles as (
    select reference{% for _ in layout.names %}, k{{ loop.index0 }}{% endfor %}{% for _ in slots %}, gk{{ loop.index0 }}{% endfor %},
        {% for _ in layout.names %}min(l{{ loop.index0 }}) as l{{ loop.index0 }}, {% endfor %}
        {% for _ in slots %}min(gl{{ loop.index0 }}) as gl{{ loop.index0 }}, {% endfor %}
        {{ count_rows(roles.weighting) }}
    from labelled
    group by {{ first(1 + layout.names | length + slots | length) }}
),
{# One label for each value. A column with a single value has no items. #}
itemized as (
    select reference + dense_rank() over (order by {% for _ in slots %}gk{{ loop.index0 }}{{ ", " if not loop.last }}{% endfor %}) as group_bits
        {% for word in layout.words %}
        {% if layout.names %}
        , case when k{{ word }} is null or sum(n) over (partition by k{{ word }}) = sum(n) over () then ''
            else min(l{{ word }}) over (partition by k{{ word }}) end as w{{ word }}
        {% else %}
        , '' as w{{ word }}
        {% endif %}
        {% endfor %}
        {% for _ in slots %}
        , case when gk{{ loop.index0 }} is not null then min(gl{{ loop.index0 }}) over (partition by gk{{ loop.index0 }}) end as g{{ loop.index0 }}
        {% endfor %}
        , {{ roles.counts | join(", ") }}
    from profiles
),
cells as (
    select group_bits{% for _ in slots %}, g{{ loop.index0 }}{% endfor %}, sum(n) as n, sum(sum(n)) over () as everyone
    from itemized
    group by {{ first(1 + slots | length) }}
),
in_group as (
    {% for combination, barring in combinations %}
    select group_bits, n, everyone, cast({{ barring }} as bigint) as barring, g{{ combination | join(" || ' & ' || g") }} as group_id from cells
    {{ "union all" if not loop.last }}
    {% endfor %}
),
members as (
    select group_bits, group_id, barring, support, support as least_rows
    from (
        select group_bits, group_id, barring,
            {% if not settings.min_support %}
            greatest(20, ceil(sum(n) over (partition by group_id) / 50)) as support
            {% else %}
            {% set amount = settings.min_support.number %}
            ceil({{ "everyone * " if settings.min_support.is_share }}cast({{ amount.numerator }} as bigint) / {{ amount.denominator }}) as support
            {% endif %}
        from in_group
        where group_id is not null
    ) as sized
),
{# A context can reach some group's support only if its rows' shares of their least support add up to 1. #}
state0 as (
    select {{ words(layout) }}, itemized.group_bits, 0 as size, coalesce(1e0 / least_support, 0) as share, {{ roles.counts | join(", ") }}
    from itemized
    left join (select group_bits, min(support) as least_support from members group by group_bits) as least_supports on least_supports.group_bits = itemized.group_bits
),
{% for word in layout.sweep_order %}
state{{ loop.index }} as (
    select {% for other in layout.words %}{{ "case when kept = 1 then w%d else '' end" % other if other == word else "w%d" % other }} as w{{ other }}, {% endfor %}group_bits, size + kept as size, share{{ totals(roles.counts) }}
    from (
        select *, sum(n * share) over (partition by w{{ layout.sweep_order[:loop.index] | join(", w") }}) as reach from state{{ loop.index0 }}
    ) as reached
    join (select 0 as kept union all select 1) as choices
        on kept = 0 or w{{ word }} <> '' and size < {{ layout.max_length }} and reach > 0.999999e0
    group by {{ first(layout.words | length + 3) }}
),
{% endfor %}
rules as (
    {% with counts = "state%d" % layout.sweep_order | length, names = roles.counts, members = "members" %}
    {% include "findings/rules.sql" %}
    {% endwith %}
),
findings as ({% with rules = "rules" %}{% include "findings/findings.sql" %}{% endwith %}),
described as ({% with findings = "findings", most = none %}{% include "findings/described.sql" %}{% endwith %}),
{# With values that were recoded or lost, there would be no findings, and a test would pass. #}
checked as (
    select case
        when coalesce(sum(adverse), 0) = 0 then 'dprevent: no decision is adverse'
        when sum(adverse) = count(*) then 'dprevent: every decision is adverse'
        {% for match in required %}
        when count(case when {{ holds(match, columns) }} then 1 end) = 0 then 'dprevent: no row has ' || {{ match.label | literal }}
        {% endfor %}
        {% for slot in slots if not slot.match %}
        when count(case when {{ filled(columns[slot.column]) }} then 1 end) = 0
            then 'dprevent: no values are in ' || {{ slot.column | literal }}
        {% endfor %}
        end as problem
    from decisions
    union all
    select case when count(*) = 0 then 'dprevent: there is no row in any protected group' end from members
)
{# The outer join gives a row even when nothing is found, so no engine can skip the check. #}
select described.*
from (select min(problem) as problem from checked) as first_problem left join described on true
where case when problem is null then described.kind else cast(error(problem) as varchar) end is not null
order by affected desc, kind, "group", context, proxy
