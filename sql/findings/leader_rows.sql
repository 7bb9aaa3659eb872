{# The adverse decisions of a leading finding's group that lie in its premise, each counted once.
   In: profiles, leaders, terms. Out: n. #}
{% from "macros/words.sql" import has_items %}
select cast(coalesce(sum(c), 0) as bigint) as n
from {{ profiles }}
where false
    {% for leader in leaders %}
    {% set mask = 0 if terms.background else terms.groups[leader.group_id].mask %}
    or (group_bits & {{ mask }}) = {{ mask }} and {{ has_items(leader.premise, "w") }}
    {% endfor %}
