{# The changes that undo a log.
   In: log, columns (name to place), and key or else parts (file to number, for the files to restore), bits.
   Out: a change table: step, row_id, place, old, new, reason; and new_text, the field as it was written. #}
select -step as step,
    {% if key %}
    cast("row" as {{ key.sql_type }}) as row_id,
    {% else %}
    record + {{ 2 ** bits }} * case coalesce(file, ''){% for file, part in parts.items() %} when {{ file | literal }} then {{ part }}{% endfor %} end as row_id,
    {% endif %}
    case "column"{% for name, place in columns.items() %} when {{ name | literal }} then {{ place }}{% endfor %} end as place,
    log.new as old, log.old as new, 'undo' as reason, coalesce(old_text, log.old) as new_text
from {{ log }} as log
{% if not key %}
where coalesce(file, '') in ({{ parts | list | literal }})
{% endif %}
