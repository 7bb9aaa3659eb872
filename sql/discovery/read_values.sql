{# values.sql with each value read in its column's format.
   In: values, columns.
   Out: place, raw, cell, n, and either number or folded (the text as it is compared). #}
{% from "discovery/reading.sql" import number, plain, finite, fold %}
with parsed as (
    select *,
        case
            {% for format, alike in columns | selectattr("format") | groupby("format") if format not in ("native", "date") %}
            when place in ({{ alike | map(attribute="field.position") | list | literal }}) then {{ number("raw" if format == "plain" else plain("raw"), format) }}
            {% endfor %}
            when true then stored
        end as parsed
    from {{ values }}
    where place in ({{ columns | map(attribute="field.position") | list | literal }})
),
numbered as (
    select *, {{ finite("parsed") }} + 0 as number from parsed
)
select place, raw, cell, n, number,
    case when number is null then coalesce({{ fold("raw") }}, '') end as folded
from numbered
