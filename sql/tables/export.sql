{# Write a relation to a file. An apostrophe goes before text that matches `inert`.
   In: rows, columns, path, parquet, inert, delimiter, compression. #}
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
