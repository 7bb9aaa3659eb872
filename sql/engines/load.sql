{# A small table from Python values.
   In: columns (name to type), rows. #}
select
    {% for name, type in columns.items() %}
    cast({{ name | identifier }} as {{ type }}) as {{ name | identifier }}{{ "," if not loop.last }}
    {% endfor %}
from (values
    {% for row in rows or [[none] * columns | length] %}
    ({% for value in row %}{{ (none if value is none else value | string) | literal }}{{ ", " if not loop.last }}{% endfor %}){{ "," if not loop.last }}
    {% endfor %}
) as loaded ({{ columns | map("identifier") | join(", ") }})
{{ "where false" if not rows }}
