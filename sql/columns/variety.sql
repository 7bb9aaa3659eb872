-- About how many values each column has in a few rows: a hint for batching, on which no result depends.
{# In: rows, texts (each column's text, by its place). Out: one row, with a number for each column. #}
with few_rows as (
    select {% for place in texts %}c{{ place }}{{ ", " if not loop.last }}{% endfor %} from {{ rows }} limit 1000
)
select
    {% for place, text in texts.items() %}
    approx_count_distinct({{ text }}) as values_{{ place }}{{ "," if not loop.last }}
    {% endfor %}
from few_rows
