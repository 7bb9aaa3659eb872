{# DuckDB's faster form of load.sql.
   In: columns (name to type), rows (a JSON array of arrays). #}
select
    {% for name, type in columns.items() %}
    cast(cells[{{ loop.index }}] as {{ type }}) as {{ name | identifier }}{{ "," if not loop.last }}
    {% endfor %}
from (select unnest(from_json({{ rows | literal }}, '[["VARCHAR"]]')) as cells) as loaded
