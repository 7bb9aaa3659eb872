{# The next rule of a pass that is still past alpha, with the counts of its explanation.
   In: counted (the queue, counted again), watched, after (the last turn), terms. Out: at most one row. #}
{% from "discovery/rule.sql" import past_alpha %}
{% from "discovery/words.sql" import same %}
select counted.*, e.context_n as explanation_n, e.context_c as explanation_c
from (select * from {{ counted }} where turn > {{ after }} and {{ past_alpha(terms) }} order by turn limit 1) as counted
join {{ watched }} as e on e.group_id = {{ "0" if terms.outside else "counted.group_id" }} and {{ same(terms.layout, "e.w", "counted.e") }}
