{# In: rows, field. Out: old, each text of the field that is not empty. #}
{% from "macros/reading.sql" import text %}
select distinct {{ text(field) }} as old from {{ rows }} where {{ text(field) }} <> ''
