{# New CSV and Parquet files. #}

-- name: write
-- Write a relation to a file. An apostrophe goes before text that a spreadsheet could run.
{# In: rows, columns, path, parquet, inert (the pattern of such text), delimiter, compression. #}
copy (
    select
        {% for column in columns %}
        {% set name = column.column_name | identifier %}
        {% if inert and column.column_type == "VARCHAR" %}
        case when regexp_matches({{ name }}, {{ inert | literal }}) and not regexp_matches({{ name }}, '^ *-[0-9.]+$')
            then '''' || {{ name }} else {{ name }} end as {{ name }}{{ "," if not loop.last }}
        {% else %}
        {{ name }}{{ "," if not loop.last }}
        {% endif %}
        {% endfor %}
    from {{ rows }}
) to {{ path | literal }} (
    {% if parquet %}
    format parquet,
    {% else %}
    format csv, header true, delimiter {{ delimiter | literal }}, compression {{ compression | literal }},
    {% endif %}
    use_tmp_file false
)

-- name: read
-- Read a file that dprevent wrote, just as it is stored.
{# In: path, parquet, delimiter. Out: its columns. #}
{% if parquet %}
select * from read_parquet({{ path | literal }}, hive_partitioning = false)
{% else %}
select *
from read_csv(
    {{ path | literal }},
    delim = {{ delimiter | literal }}, quote = '"', escape = '"', comment = '', header = true, skip = 0,
    all_varchar = true, allow_quoted_nulls = false, hive_partitioning = false, max_line_size = 16777216
)
{% endif %}

-- name: exact_types
-- For each text column, find a numeric type that holds it with nothing lost.
{# In: rows, fields, keep_apart (whether 1.1 and 1.10 must stay two values).
   Out: one row, with a type or null for each field. #}
with trimmed as (
    select
        {% for field in fields %}
        {% if field.storage == "text" %}
        trim(c{{ field.position }}) as text_{{ field.position }}{{ "," if not loop.last }}
        {% else %}
        cast(null as varchar) as text_{{ field.position }}{{ "," if not loop.last }}
        {% endif %}
        {% endfor %}
    from {{ rows }}
)
select
    {% for field in fields %}
    {% set at = field.position %}
    case
        when bool_and(cast(try_cast(text_{{ at }} as bigint) as varchar) is not distinct from text_{{ at }})
            and count(text_{{ at }}) > 0
            then 'bigint'
        when bool_and(regexp_matches(text_{{ at }}, '^-?(0|[1-9][0-9]*)([.][0-9]+)?$') and length(text_{{ at }}) <= 15)
            {% if keep_apart %}
            and count(distinct text_{{ at }}) = count(distinct try_cast(text_{{ at }} as double))
            {% endif %}
            then 'double'
    end as type_{{ at }}{{ "," if not loop.last }}
    {% endfor %}
from trimmed

-- name: durations
-- Give a table's durations as numbers, or for delimited text as numbers with their unit.
{# In: rows, fields, units (by position), as_text. Out: row_id, c0, c1, ... #}
select row_id
    {% for field in fields %}
    {% if field.position not in units %}
    , c{{ field.position }}
    {% elif field.sql_type == "INTERVAL" %}
    , {% if as_text %}c{{ field.position }}{% else %}epoch_us(c{{ field.position }}){% endif %} as c{{ field.position }}
    {% else %}
    , c{{ field.position }}{% if as_text %} || ' ' || {{ units[field.position] | literal }}{% endif %} as c{{ field.position }}
    {% endif %}
    {% endfor %}
from {{ rows }}
