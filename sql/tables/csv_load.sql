{# Delimited text, read strictly and with nothing guessed, in the file's order.
   In: path, layout, skip, longest. Out: c0, c1, ... as text. #}
select *
from read_csv(
    {{ path | literal }},
    columns = { {% for _ in layout.names %}'c{{ loop.index0 }}': 'VARCHAR'{{ ", " if not loop.last }}{% endfor %} },
    delim = {{ layout.delimiter | literal }}, skip = {{ skip }}, max_line_size = {{ longest }}, buffer_size = {{ longest }},
    quote = '{{ '"' if layout.quoting }}', escape = '{{ '"' if layout.quoting }}', comment = '', header = false, compression = 'none',
    auto_detect = false, hive_partitioning = false, strict_mode = true
)
