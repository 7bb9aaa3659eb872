{% from "macros/domains.sql" import values, written %}
-- name: labels
-- Work out what each class shows in each column (a range, a set or a node of the hierarchy), and what that loses.
{# In: profiles, members, domains, longest (the most words in a set, by place).
   Out: class, class_size, and label_<position> and loss_<position> for each domain. #}
with placed as (
    select class, row_count{% for domain in domains %}, {{ domain.code }}{% endfor %}

    from {{ profiles }} as profiles join {{ members }} as members using (profile)
)
-- Classes with the same few categories get the same set number, and so share the work on their label.
, classes as (
    select class, cast(sum(row_count) as bigint) as class_size
        {% for domain in domains %}
        , {% if domain.as_bits %}bit_or(cast(1 as bigint) << {{ domain.code }}){% else %}class{% endif %} as set_{{ domain.position }}
        {% endfor %}
    from placed
    group by class
)
{% for domain in domains %}
{% set place, levels = domain.position, range(1, domain.levels + 1) %}
-- The values in each set. A backslash goes before whatever could be taken for a set, a range or "any value".
, values_{{ place }} as (
    select domain_values.*, set_{{ place }}
    from (
        select *, case when number is null then replace(
            replace(replace(replace(shown, '\', '\\'), '|', '\|'), '*', '\*'),
            '.', case when strpos(shown, '..') > 0 then '\.' else '.' end
        ) end as word
        from {{ values(domain) }} as unescaped
    ) as domain_values
    {% if domain.as_bits %}
    join (select distinct set_{{ place }} from classes) as held on (set_{{ place }} >> code) & 1 = 1
    {% else %}
    join (select distinct class as set_{{ place }}, {{ domain.code }} as code from placed) as held using (code)
    {% endif %}
)
{% set lowest, highest = written("min(number)", domain.is_date), written("max(number)", domain.is_date) %}
, labels_{{ place }} as (
    select set_{{ place }},
        {% if levels %}
        -- The value itself, or else the lowest node that covers all the values.
        case when count(*) = 1 then coalesce({{ lowest }}, min(word))
            {% for level in levels %}
            when min(node_{{ level }}) = max(node_{{ level }}) then min(name_{{ level }})
            {% endfor %}
            else '*' end as label,
        case when count(*) = 1 then 0
            {% for level in levels %}
            when min(node_{{ level }}) = max(node_{{ level }}) then 2 * (min(node_{{ level }}) - floor(min(node_{{ level }})))
            {% endfor %}
            else 1 end as loss
        {% else %}
        -- The words, then the range of the numbers. Too many words, or all that there are, read as a star.
        case when count(word) > {{ longest[place] }} then '*' else concat_ws('|',
            {{ "string_agg(word, '|' order by word)" if domain.numbers < domain.value_count else "null" }}
            {% if domain.numbers %}
            , case when count(number) > 1 then {{ lowest }} || '..' || {{ highest }} else {{ lowest }} end
            {% endif %}
        ) end as label,
        -- The share of the column's range that is covered, and a share for each further word.
        case when count(word) > {{ longest[place] }} then 1 else least(1,
            coalesce(max(scaled) - min(case when number is not null then scaled end), 0)
            + (count(word) + sign(count(number)) - 1) / {{ domain.gaps }}e0
        ) end as loss
        {% endif %}
    from values_{{ place }}
    group by set_{{ place }}
)
{% endfor %}
select class, class_size
    {% for domain in domains %}
    , nullif(labels_{{ domain.position }}.label, '') as label_{{ domain.position }}, labels_{{ domain.position }}.loss as loss_{{ domain.position }}
    {% endfor %}
from classes
{% for domain in domains %}
left join labels_{{ domain.position }} using (set_{{ domain.position }})
{% endfor %}

-- name: loss
-- Average each column's loss over the rows, and count the rows that show nothing.
{# In: labels, domains. Out: loss_<position> for each domain, suppressed. #}
select
    {% for domain in domains %}
    sum(class_size * loss_{{ domain.position }}) / sum(class_size) as loss_{{ domain.position }},
    {% endfor %}
    cast(sum(case when true{% for domain in domains %} and label_{{ domain.position }} = '*'{% endfor %} then class_size else 0 end) as bigint) as suppressed
from {{ labels }}
