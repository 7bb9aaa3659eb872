{# In: log. Out: the description of the run, as JSON. #}
select max(about) as about from {{ log }}
