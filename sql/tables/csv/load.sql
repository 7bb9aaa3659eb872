{# Read a delimited file. #}

-- name: records
-- Read delimited text strictly, with nothing guessed, in the file's order.
{# In: path, width, delimiter, quoting, skip, longest. Out: c0, c1, ... as text. #}
select *
from read_csv(
    {{ path | literal }},
    columns = { {% for _ in range(width) %}'c{{ loop.index0 }}': 'VARCHAR'{{ ", " if not loop.last }}{% endfor %} },
    delim = {{ delimiter | literal }}, skip = {{ skip }}, max_line_size = {{ longest }}, buffer_size = {{ longest }},
    quote = '{{ '"' if quoting }}', escape = '{{ '"' if quoting }}', comment = '', header = false, compression = 'none',
    auto_detect = false, hive_partitioning = false, strict_mode = true
)

-- name: line_breaks
-- Count the records that span lines, and those of them that look like several whole rows.
-- A stray quote makes one cell out of whole rows, which then holds as many delimiters as they would.
{# In: loaded, fields, delimiter. Out: spanning, like_rows, record (the first that spans lines). #}
with spanning as (
    select rowid + 1 as record,
        concat({% for field in fields %}c{{ field.position }}{{ ", " if not loop.last }}{% endfor %}) as contents
    from {{ loaded }}
    where
        {% for field in fields %}
        contains(c{{ field.position }}, chr(10)){{ " or" if not loop.last }}
        {% endfor %}
),
counted as (
    select record,
        length(contents) - length(replace(contents, {{ delimiter | literal }}, '')) as delimiters,
        length(contents) - length(replace(contents, chr(10), '')) as line_breaks
    from spanning
)
select count(*) as spanning, min(record) as record,
    count(*) filter (where delimiters = {{ fields | length - 1 }} * line_breaks) as like_rows
from counted
