{# A small table from Python values. #}

-- name: values
-- Load a few rows that were worked out in Python.
{# In: columns (name to type), rows (of text or none). Out: those columns. #}
select
    {% for name, type in columns.items() %}
    cast({{ name | identifier }} as {{ type }}) as {{ name | identifier }}{{ "," if not loop.last }}
    {% endfor %}
from (values
    {% for row in rows %}
    ({{ row | literal }}){{ "," if not loop.last }}
    {% else %}
    ({% for name in columns %}null{{ ", " if not loop.last }}{% endfor %})
    {% endfor %}
) as loaded ({% for name in columns %}{{ name | identifier }}{{ ", " if not loop.last }}{% endfor %})
{{ "where false" if not rows }}

-- name: json
-- Load a few rows that were worked out in Python.
{# DuckDB's faster form. In: columns (name to type), rows (a JSON array of arrays). Out: those columns. #}
select
    {% for name, type in columns.items() %}
    cast(cells[{{ loop.index }}] as {{ type }}) as {{ name | identifier }}{{ "," if not loop.last }}
    {% endfor %}
from (select unnest(from_json({{ rows | literal }}, '[["VARCHAR"]]')) as cells) as loaded
