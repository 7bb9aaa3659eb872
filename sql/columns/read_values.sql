{# values.sql with each value read in its column's format.
   In: values, columns.
   Out: place, raw, stored, group_bits, n, c, either number or folded (the text as it is compared), and
        marked (whether it is a marker). #}
{% from "macros/reading.sql" import number, plain, finite, fold %}
with parsed as (
    select *,
        case
            {% for format, same_format in columns | selectattr("format") | groupby("format") if format not in ("native", "date") %}
            {% for first_year, alike in same_format | groupby("first_year") %}
            when place in ({{ alike | map(attribute="field.position") | list | literal }}) then {{ number("raw" if format == "plain" else plain("raw"), format, first_year) }}
            {% endfor %}
            {% endfor %}
            when true then stored
        end as parsed
    from {{ values }}
    where place in ({{ columns | map(attribute="field.position") | list | literal }})
),
numbered as (
    select *, {{ finite("parsed") }} + 0 as number from parsed
)
select place, raw, stored, group_bits, n, c, number,
    case when number is null then coalesce({{ fold("raw") }}, '') end as folded,
    coalesce(false
        {% for column in columns %}
        {% if column.markers.numbers %}
        or place = {{ column.field.position }} and number in ({{ column.markers.numbers | literal }})
        {% endif %}
        {% if column.markers.spellings %}
        or place = {{ column.field.position }} and raw in ({{ column.markers.spellings | literal }})
        {% endif %}
        {% endfor %}
    , false) as marked
from numbered
