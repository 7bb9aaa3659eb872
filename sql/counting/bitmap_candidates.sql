{# The contexts of one length whose every shorter part was kept.
   In: kept (those one item shorter), items, length, layout.
   Out: candidate (a number), i1, i2, ... (its items), place (the last one's column), the words. #}
{% set names = [] %}
{% for n in range(1, length + 1) %}{% set _ = names.append("i%d" % n) %}{% endfor %}
with grown as (
    {% if length == 1 %}
    select item as i1, place
        {% for word in layout.words %}, case when word = {{ word }} then item_bit else 0 end as w{{ word }}{% endfor %}

    from {{ items }}
    {% else %}
    select {% for name in names[:-1] %}a.{{ name }}, {% endfor %}z.{{ names[-2] }} as {{ names[-1] }}, z.place
        {% for word in layout.words %}, a.w{{ word }} | z.w{{ word }} as w{{ word }}{% endfor %}

    from {{ kept }} as a
    join {{ kept }} as z on {% for name in names[:-2] %}z.{{ name }} = a.{{ name }} and {% endfor %}z.place > a.place
    {% endif %}
)
select cast(row_number() over (order by {{ names | join(", ") }}) as integer) as candidate, *
from grown
where true
    {% for dropped in names[:-2] %}
    and exists (select 1 from {{ kept }} as part where true{% for name in names if name != dropped %} and part.i{{ loop.index }} = grown.{{ name }}{% endfor %})
    {% endfor %}
