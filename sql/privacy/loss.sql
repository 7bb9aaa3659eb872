{# In: labels, domains. Out: the mean loss of each column's cells, and then the rows that show nothing. #}
select {% for domain in domains %}sum(size * loss{{ domain.at }}) / sum(size) as loss{{ domain.at }}, {% endfor %}
    cast(sum(case when true{% for domain in domains %} and label{{ domain.at }} = '*'{% endfor %} then size else 0 end) as bigint) as suppressed
from {{ labels }}
