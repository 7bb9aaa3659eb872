{# The exported audit's own way from rows to profiles. It must find values that appear after it was
   written, so an item is its label and not a bit. Each step is one CTE, and reads those before it by name.
   `contexts` and `slots` are lists of Labelled: one for each context column, and one for each protected
   condition or bare protected column. #}
{% from "macros/counts.sql" import count_rows, first %}

-- name: source
-- The table, with its columns by position.
{# In: table, paths (of its columns, by position). #}
select 0 as row_id
    {% for position, path in paths.items() %}
    , {{ path | identifier }} as c{{ position }}
    {% endfor %}
from {{ table }}

-- name: profiles
-- Equal rows, folded. A key is what makes two cells one value, and a label is how it would be shown.
{# In: contexts, slots, weighting. #}
with labelled as (
    select adverse, weight, group_bits as barred_bits
        {% for column in contexts %}
        , {{ column.key }} as item_key_{{ loop.index0 }}, {{ column.label }} as item_text_{{ loop.index0 }}
        {% endfor %}
        {% for slot in slots %}
        , {{ slot.key }} as group_key_{{ loop.index0 }}, {{ slot.label }} as group_text_{{ loop.index0 }}
        {% endfor %}
    from decisions
)
select barred_bits{% for _ in contexts %}, item_key_{{ loop.index0 }}{% endfor %}{% for _ in slots %}, group_key_{{ loop.index0 }}{% endfor %},
    {% for _ in contexts %}
    min(item_text_{{ loop.index0 }}) as item_text_{{ loop.index0 }},
    {% endfor %}
    {% for _ in slots %}
    min(group_text_{{ loop.index0 }}) as group_text_{{ loop.index0 }},
    {% endfor %}
    {{ count_rows(weighting) }}
from labelled
group by {{ first(1 + contexts | length + slots | length) }}

-- name: itemized
-- One label for each value. A column with a single value has no items.
{# In: contexts, slots, counts. #}
select barred_bits + dense_rank() over (order by {% for _ in slots %}group_key_{{ loop.index0 }}{{ ", " if not loop.last }}{% endfor %}) as group_bits
    {% for _ in contexts %}
    , case when item_key_{{ loop.index0 }} is null or sum(n) over (partition by item_key_{{ loop.index0 }}) = sum(n) over () then ''
        else min(item_text_{{ loop.index0 }}) over (partition by item_key_{{ loop.index0 }}) end as item_label_{{ loop.index0 }}
    {% else %}
    , '' as item_label_0
    {% endfor %}
    {% for _ in slots %}
    , case when group_key_{{ loop.index0 }} is not null
        then min(group_text_{{ loop.index0 }}) over (partition by group_key_{{ loop.index0 }}) end as group_label_{{ loop.index0 }}
    {% endfor %}
    , {{ counts | join(", ") }}
from profiles

-- name: members
-- Which rows make up which group, and the support that a rule about it needs.
{# In: slots, combinations (the slots of each kind of group, and its barring bits), support (a fraction, or none), support_is_share. #}
with kinds_of_row as (
    select group_bits{% for _ in slots %}, group_label_{{ loop.index0 }}{% endfor %}, sum(n) as n, sum(sum(n)) over () as everyone
    from itemized
    group by {{ first(1 + slots | length) }}
),
in_group as (
    {% for picked, barring in combinations %}
    select group_bits, n, everyone, cast({{ barring }} as bigint) as barring,
        {% for slot in picked %}group_label_{{ slot }}{{ " || ' & ' || " if not loop.last }}{% endfor %} as group_id
    from kinds_of_row
    {{ "union all" if not loop.last }}
    {% endfor %}
),
sized as (
    select group_bits, group_id, barring,
        {% if support %}
        ceil({{ "everyone * " if support_is_share }}cast({{ support.numerator }} as bigint) / {{ support.denominator }}) as support
        {% else %}
        greatest(20, ceil(sum(n) over (partition by group_id) / 50)) as support
        {% endif %}
    from in_group
    where group_id is not null
)
select *, support as least_rows from sized
