{# In: measured (diversity.sql), need. Out: the classes that miss l or t. #}
select distinct class
from {{ measured }}
where false
    {% for kind, least in need.diversities.items() %}
    or {{ kind }}_l < {{ (least - 1e-10) | literal }}
    {% endfor %}
    {% if need.t %}
    or distance > {{ (need.t + 1e-10) | literal }}
    {% endif %}
