{% from "macros/domains.sql" import join_codes, joined %}
-- name: placed
-- Give every source row its class, and its class in each partition that has labels.
{# In: rows, profiles, quasi (domains), quasi_codes, members, labelled (the members of those partitions),
       exact (the places of the columns that go out as they are).
   Out: row_id, class, label_class_<n>, and the exact columns. #}
with profile_classes as materialized (
    select {{ quasi_codes | join(", ") }}, members.class
        {% for _ in labelled %}
        , labelled_{{ loop.index0 }}.class as label_class_{{ loop.index0 }}
        {% endfor %}
    from {{ profiles }} as profiles
    join {{ members }} as members using (profile)
    {% for relation in labelled %}
    join {{ relation }} as labelled_{{ loop.index0 }} using (profile)
    {% endfor %}
),
coded as (
    select row_id{% for place in exact %}, c{{ place }}{% endfor %}

        {% for domain in quasi %}
        , domain_{{ domain.position }}.code as {{ domain.code }}
        {% endfor %}
    from {{ rows }} as source
    {% for domain in quasi %}
    {{ join_codes(domain) }}
    {% endfor %}
)
select row_id, class{% for _ in labelled %}, label_class_{{ loop.index0 }}{% endfor %}{% for place in exact %}, c{{ place }}{% endfor %}

from coded
left join profile_classes using ({{ quasi_codes | join(", ") }})

-- name: published
-- Show each column as it is, or as the label of the row's class.
{# In: placed, labels (labels.sql, for each partition), columns (each one's place in the source, and
       the number of its labels or none). Out: row_id, class, c0, c1, ... #}
select row_id, placed.class
    {% for place, number in columns %}
    , {% if number is none %}placed.c{{ place }}{% else %}labels_{{ number }}.label_{{ place }}{% endif %} as c{{ loop.index0 }}
    {% endfor %}
from {{ placed }} as placed
{% for relation in labels %}
join {{ relation }} as labels_{{ loop.index0 }} on labels_{{ loop.index0 }}.class = placed.label_class_{{ loop.index0 }}
{% endfor %}

-- name: shuffled
-- Shuffle each group of columns on its own within each bucket.
{# In: rows (from `published`), members, groups (ShuffledGroup), lead (the group that keeps the row_id),
       column_count, keys. Out: row_id, class, c0, c1, ..., and last the bucket's number. #}
-- A group's order depends on the key and on its own cells alone, so even the key would not tell which
-- of them once shared a row.
with buckets as (
    select class, row_number() over (order by md5(shuffle || cast(class as varchar)), class) as bucket
    from (select distinct class from {{ members }}) as classes cross join {{ keys }} as secret
)
{% for group in groups %}
, group_{{ group.number }} as (
    select row_id, class, {{ group.columns | join(", ") }},
        row_number() over (partition by class order by md5(concat_ws(':', shuffle, {{ group.number }}, class, occurrence, content))) as row_in_bucket
    from (
        select *, row_number() over (partition by class, content order by row_id) as occurrence
        from (select row_id, class, {{ group.columns | join(", ") }}, {{ joined(group.texts) }} as content from {{ rows }}) as contents
    ) as counted
    cross join {{ keys }} as secret
)
{% endfor %}
select group_{{ lead }}.row_id, class, {% for place in range(column_count) %}c{{ place }}, {% endfor %}bucket as c{{ column_count }}
from group_{{ lead }}
{% for group in groups if group.number != lead %}
join group_{{ group.number }} using (class, row_in_bucket)
{% endfor %}
join buckets using (class)

-- name: ordered
-- Give each row an id that sorts the classes, and the rows within each, by a keyed digest.
{# In: rows (with class), fields, texts (the SQL of the cells that differ within a class), keys.
   Out: row_id, c0, c1, ... #}
select class_digest || substr(md5(shuffle || class_digest || {{ joined(texts) }}), 1, 12) as row_id
    {% for field in fields %}, c{{ field.position }}{% endfor %}

from (
    select *, substr(md5(shuffle || cast(class as varchar)), 1, 12) as class_digest
    from {{ rows }} as published cross join {{ keys }} as secret
) as keyed
