{# In: classes (classes.sql), keys. Out: for each place, the classes and unique rows without that column. #}
{% for key in keys %}
{% set others = keys | reject("eq", key) | list %}
select {{ key.position }} as place, count(*) as classes, count(*) filter (where size = 1) as unique_rows
from (
    select sum(n) as size from {{ classes }}
    {% for other in others %}{{ "group by" if loop.first else "," }} k{{ other.position }}{% endfor %}

) as sizes{{ " union all" if not loop.last }}
{% endfor %}
