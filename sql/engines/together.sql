{# In: relations, all with the same columns. Out: all their rows. #}
{% for relation in relations %}
select * from {{ relation }}{{ " union all" if not loop.last }}
{% endfor %}
