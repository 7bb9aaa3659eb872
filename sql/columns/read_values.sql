-- The distinct values of some columns, each read in its column's format.
{# In: values, places, readers (for each expression that reads `raw` as a number, the places that it serves),
       markers (by place).
   Out: place, raw, stored, group_bits, n, c, either number or folded (the text as it is compared), and
        marked (whether it stands for "unknown"). #}
{% from "macros/text.sql" import finite, fold %}
with parsed as (
    select *,
        case
            {% for reader, served in readers.items() %}
            when place in ({{ served | literal }}) then {{ reader }}
            {% endfor %}
            when true then stored
        end as parsed
    from {{ values }}
    where place in ({{ places | literal }})
),
-- Adding 0 turns -0 into 0.
numbered as (
    select *, {{ finite("parsed") }} + 0 as number from parsed
)
select place, raw, stored, group_bits, n, c, number,
    case when number is null then coalesce({{ fold("raw") }}, '') end as folded,
    coalesce(false
        {% for place, own in markers.items() %}
        {% if own.numbers %}
        or place = {{ place }} and number in ({{ own.numbers | literal }})
        {% endif %}
        {% if own.spellings %}
        or place = {{ place }} and raw in ({{ own.spellings | literal }})
        {% endif %}
        {% endfor %}
    , false) as marked
from numbered
