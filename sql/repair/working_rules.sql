{# Rules for the linear program.
   In: worst, counted (the same rules, counted at the start), terms. Out: counted, with is_first and reason. #}
{% from "repair/reason.sql" import reason %}
{% from "macros/words.sql" import rule_name %}
{% set name = rule_name(terms.layout) %}
select counted.*, is_first, {{ reason(terms) }} as reason
from {{ counted }} as counted join {{ worst }} using ({{ name }})
order by shortfall desc, {{ name }}
