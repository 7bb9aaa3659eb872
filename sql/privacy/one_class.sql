{# In: domain. Out: the whole table as one class (class, q<position>, n). #}
{% from "privacy/cells.sql" import values %}
select 0 as class, code as q{{ domain.at }}, n from {{ values(domain) }} as own
