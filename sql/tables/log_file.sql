{# A change log as it is stored. In: path, parquet, delimiter. #}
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
