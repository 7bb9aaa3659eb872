{# A small table from Python values.
   In: columns (name to type), rows. #}
select
    {% for name, type in columns.items() %}
    cast({{ name }} as {{ type }}) as {{ name }}{{ "," if not loop.last }}
    {% endfor %}
from (values
    {% for row in rows or [[none] * columns | length] %}
    ({{ row | literal }}){{ "," if not loop.last }}
    {% endfor %}
) as loaded ({{ columns | join(", ") }})
{{ "where false" if not rows }}
