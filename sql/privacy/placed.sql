{# Every source row with its classes.
   In: rows, census, plan, labels.
   Out: row_id, class, class<i> (that which labels[i] goes by), and the cells that go out as they are. #}
{% from "privacy/cells.sql" import join_codes %}
with seats as materialized (
    select {% for domain in census.quasi %}q{{ domain.at }}, {% endfor %}own.class
        {% for _ in labels %}, m{{ loop.index0 }}.class as class{{ loop.index0 }}{% endfor %}

    from {{ census.profiles }} as profiles
    join {{ plan.classes.members }} as own using (profile)
    {% for one in labels %}
    join {{ one.members }} as m{{ loop.index0 }} using (profile)
    {% endfor %}
),
coded as (
    select row_id
        {% for domain in census.quasi %}, d{{ domain.at }}.code as q{{ domain.at }}{% endfor %}
        {% for column in plan.columns if not column.labels %}, c{{ column.source.position }}{% endfor %}

    from {{ rows }} as source
    {% for domain in census.quasi %}
    {{ join_codes(domain) }}
    {% endfor %}
)
select row_id, class
    {% for _ in labels %}, class{{ loop.index0 }}{% endfor %}
    {% for column in plan.columns if not column.labels %}, c{{ column.source.position }}{% endfor %}

from coded
left join seats using ({% for domain in census.quasi %}q{{ domain.at }}{{ ", " if not loop.last }}{% endfor %})
