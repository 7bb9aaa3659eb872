{# A change log with its text as it was before export.sql made it inert.
   In: stored, marker, inert. Out: the log's columns, the last as `about`. #}
select cast(step as integer) as step, cast(record as bigint) as record, {{ marker }} as about
    {% for name in ("row", "column", "old", "new", "file", "old_text") %}
    {% set text = "cast(%s as varchar)" % (name | identifier) %}
    , {{ "regexp_replace(%s, '^''', '')" % text if inert else text }} as {{ name | identifier }}
    {% endfor %}
from {{ stored }}
