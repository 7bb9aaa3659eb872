{# What is published for each class: a range, a set or a node of the hierarchy, in each column.
   In: census, members, domains, longest (the most values in a set).
   Out: class, size, and for each domain label<position> and loss<position>. #}
{% from "privacy/cells.sql" import values, escaped, written %}
with placed as (
    select class, n{% for domain in domains %}, q{{ domain.at }}{% endfor %}

    from {{ census.profiles }} as profiles join {{ members }} as members using (profile)
)
, classes as (
    select class, cast(sum(n) as bigint) as size
        {% for domain in domains %}
        {# Classes with the same few categories share the work on their label. #}
        , {{ "bit_or(cast(1 as bigint) << q%d)" % domain.at if domain.as_bits else "class" }} as set{{ domain.at }}
        {% endfor %}
    from placed
    group by class
)
{% for domain in domains %}
{% set low, high = written("min(number)", domain.is_date), written("max(number)", domain.is_date) %}
, column{{ domain.at }} as (
    select set{{ domain.at }},
        {% if domain.levels %}
        case when count(*) = 1 then coalesce({{ low }}, min(word))
            {% for level in range(1, domain.levels + 1) %}
            when min(node{{ level }}) = max(node{{ level }}) then min(name{{ level }})
            {% endfor %}
            else '*' end as label,
        case when count(*) = 1 then 0
            {% for level in range(1, domain.levels + 1) %}
            when min(node{{ level }}) = max(node{{ level }}) then 2 * (min(node{{ level }}) - floor(min(node{{ level }})))
            {% endfor %}
            else 1 end as loss
        {% else %}
        {% set anything = "count(word) > %d" % (longest if domain.numbers else [[domain.values - 1, 1] | max, longest] | min) %}
        case when {{ anything }} then '*' else concat_ws('|',
            {% if domain.numbers < domain.values %}string_agg(word, '|' order by word){% else %}null{% endif %}
            {% if domain.numbers %}, case when count(number) > 1 then {{ low }} || '..' || {{ high }} else {{ low }} end{% endif %}
        ) end as label,
        case when {{ anything }} then 1 else least(1,
            coalesce(max(spot) - min(case when number is not null then spot end), 0)
            + (count(word) + sign(count(number)) - 1) / {{ [domain.values - 1, 1] | max }}e0
        ) end as loss
        {% endif %}
    from (select *, case when number is null then {{ escaped("shown") }} end as word from {{ values(domain) }} as own) as own
    {% if domain.as_bits %}
    join (select distinct set{{ domain.at }} from classes) as held on (set{{ domain.at }} >> code) & 1 = 1
    {% else %}
    join (select distinct class as set{{ domain.at }}, q{{ domain.at }} as code from placed) as held using (code)
    {% endif %}
    group by set{{ domain.at }}
)
{% endfor %}
select class, size
    {% for domain in domains %}
    , nullif(column{{ domain.at }}.label, '') as label{{ domain.at }}, column{{ domain.at }}.loss as loss{{ domain.at }}
    {% endfor %}
from classes
{% for domain in domains %}
left join column{{ domain.at }} using (set{{ domain.at }})
{% endfor %}
