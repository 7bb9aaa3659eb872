{# In: contexts (the words), layout, most. Out: those of at most that many conditions. #}
{% from "macros/words.sql" import size %}
select * from {{ contexts }} where {{ size(layout) }} <= {{ most }}
