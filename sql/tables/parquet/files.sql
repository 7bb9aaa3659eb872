{# Read Parquet files as one table. #}

-- name: columns
-- List each column that any of the files has.
{# In: paths. Out: column_name, column_type. #}
describe select * from read_parquet([{{ paths | literal }}], union_by_name = true, hive_partitioning = false)

-- name: rows
-- The rows of the files, with the values of their partitions as the last columns.
{# In: paths, stored (the number of columns in the files), partitions (each one's value by file), bits.
   Out: row_id (the file's number above `bits`, and the record number below), c0, c1, ... #}
select cast(file_index as bigint) * {{ 2 ** bits }} + file_row_number + 1 as row_id, *
    {% for values in partitions %}
    , cast([{{ values | literal }}] as varchar[])[cast(file_index as bigint) + 1] as c{{ stored + loop.index0 }}
    {% endfor %}
from read_parquet([{{ paths | literal }}], union_by_name = {{ (paths | length > 1) | literal }}, hive_partitioning = false,
    -- A file's statistics leave NaN out, so a test on them alone would take NaN for a number.
    can_have_nan = true)
    as files ({% for place in range(stored) %}c{{ place }}{{ ", " if not loop.last }}{% endfor %})
