-- A file of known rules, as text.
{# In: rows, texts (each column's, by its name), most. Out: row_id and those columns. #}
select row_id
    {% for name, text in texts.items() %}
    , coalesce({{ text }}, '') as {{ name | identifier }}
    {% endfor %}
from {{ rows }}
order by row_id
limit {{ most }}
