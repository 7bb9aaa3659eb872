{# In: parts (change tables), place. Out: all their changes as one step, for a table with the decision at `place`. #}
{% for part in parts %}
select 1 as step, row_id, {{ place }} as place, old, new, reason from {{ part }}{{ " union all" if not loop.last }}
{% endfor %}
