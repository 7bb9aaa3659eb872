{# In: rows, field. Out: old, each text of the field that is not empty. #}
{% from "discovery/reading.sql" import text %}
select distinct {{ text(field) }} as old from {{ rows }} where {{ text(field) }} <> ''
