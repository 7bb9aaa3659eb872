{# In: rows (c0, c1, ...), domains. Out: q<position> for each domain, and n, the rows that have those codes. #}
{% from "privacy/cells.sql" import join_codes %}
select {% for domain in domains %}d{{ domain.at }}.code as q{{ domain.at }}, {% endfor %}count(*) as n
from {{ rows }} as source
{% for domain in domains %}
{{ join_codes(domain) }}
{% endfor %}
group by {% for domain in domains %}d{{ domain.at }}.code{{ ", " if not loop.last }}{% endfor %}
