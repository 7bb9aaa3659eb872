{# Write a relation to a file. In inert text, an apostrophe goes before anything that a spreadsheet
   could run as a formula, and before an apostrophe, so that it can be taken off again.
   In: rows, columns, path, parquet, inert, delimiter, compression. #}
copy (
    select
        {% for column in columns %}
        {% set name = column.column_name | identifier %}
        {% if inert and column.column_type == "VARCHAR" %}
        case when regexp_matches({{ name }}, '^(?:''|[\t\r]|\s*[=+@-])') and not regexp_matches({{ name }}, '^ *-[0-9.]+$')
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
