{# The change log. docs/files.md describes its columns. #}

-- name: write
-- The change log: one row for each changed cell.
-- Its last column is named for the format's version, and describes the run in its first row.
{# In: changes, fields (those changed), rows, key, numbered (whether rows have record numbers),
   files (of a folder), old_text, bits, marker, about. Out: the log's columns. #}
with placed as (
    select *,
        {% if numbered %}
        row_id & {{ 2 ** bits - 1 }} as record,
        {% else %}
        cast(null as bigint) as record,
        {% endif %}
        {% if files %}
        [{{ files | literal }}][(row_id >> {{ bits }}) + 1] as file
        {% else %}
        cast(null as varchar) as file
        {% endif %}
    from {{ changes }}
)
select step,
    {% if key %}
    source.c{{ key.position }} as "row",
    {% else %}
    record as "row",
    {% endif %}
    case
        {% for field in fields %}
        when changes.place = {{ field.position }} then {{ field.name | literal }}
        {% endfor %}
        when true then ''
    end as "column",
    old, new, reason, file, record,
    {% if old_text %}
    case when old_text is distinct from old then coalesce(old_text, '') end as old_text,
    {% else %}
    cast(null as varchar) as old_text,
    {% endif %}
    case when row_number() over (order by step, changes.row_id, changes.place) = 1 then {{ about | literal }} end as {{ marker }}
from placed as changes
{% if key %}
join {{ rows }} as source on source.row_id = changes.row_id
{% endif %}
{% if old_text %}
join {{ old_text }} as former on former.row_id = changes.row_id and former.place = changes.place
{% endif %}
order by step, changes.row_id, changes.place

-- name: read
-- A stored change log, without the apostrophes that guard its text in a CSV file.
{# In: stored, marker, inert (whether it has them). Out: the log's columns, the last as `about`. #}
select cast(step as integer) as step, cast(record as bigint) as record, {{ marker }} as about
    {% for name in ("row", "column", "old", "new", "file", "old_text") %}
    {% if inert %}
    , regexp_replace(cast({{ name | identifier }} as varchar), '^''', '') as {{ name | identifier }}
    {% else %}
    , cast({{ name | identifier }} as varchar) as {{ name | identifier }}
    {% endif %}
    {% endfor %}
from {{ stored }}

-- name: about
-- Read a log's description of its run.
{# In: log. Out: about, as JSON. #}
select max(about) as about from {{ log }}

-- name: reversed
-- The changes that undo a log.
{# In: log, columns (name to place), and key or else parts (file to number, for the files to restore), bits.
   Out: step, row_id, place, old, new, reason, and new_text (the field as it was written). #}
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
