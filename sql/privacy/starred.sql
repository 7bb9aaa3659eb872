{# In: classes (classes.sql), keys. Out: n, the rows that show nothing in any of the keys. #}
select cast(coalesce(sum(n), 0) as bigint) as n from {{ classes }} where true{% for key in keys %} and k{{ key.position }} = '*'{% endfor %}
