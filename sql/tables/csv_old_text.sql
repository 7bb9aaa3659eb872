{# The fields that a splice replaced, exactly as they were written.
   In: path. Out: row_id, place, old_text. #}
select *
from read_csv(
    {{ path | literal }},
    columns = {'row_id': 'BIGINT', 'place': 'INTEGER', 'old_text': 'VARCHAR'},
    delim = ',', quote = '"', escape = '"', header = false, auto_detect = false, hive_partitioning = false
)
