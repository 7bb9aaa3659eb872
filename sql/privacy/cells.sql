{# Macros that turn cells into codes, and values into what is published. #}
{% from "macros/reading.sql" import text, number, finite %}

{# A domain's spellings, or its values. #}
{% macro spellings(domain) -%}
    (select * from {{ domain.codes }} where place = {{ domain.at }})
{%- endmacro %}

{% macro values(domain) -%}
    (select * from {{ domain.codes }} where place = {{ domain.at }} and leads)
{%- endmacro %}

{# Gives source rows the alias d<position>, whose `code` is that of their cell.
   Every row has a match. An outer join says so, where PostgreSQL would expect one row and loop. #}
{% macro join_codes(domain) -%}
    {%- set field = domain.field -%}
    left join {{ spellings(domain) }} as d{{ domain.at }} on
    {%- if field.storage in ("integer", "number", "date") %}
        coalesce({{ finite(number("c%d" % domain.at, "date" if field.storage == "date" else "native")) }}, 2e300) = coalesce(d{{ domain.at }}.stored, 2e300)
    {%- else %}
        coalesce({{ text(field) }}, '') = d{{ domain.at }}.spelling
    {%- endif -%}
{%- endmacro %}

{# Cells as one text that no other cells give. #}
{% macro joined(texts) -%}
    concat_ws(':', ''{% for x in texts %}, coalesce(length({{ x }}), -1), {{ x }}{% endfor %})
{%- endmacro %}

{# A backslash goes before whatever could be taken for a set, a range or "any value". #}
{% macro escaped(x) -%}
    replace(replace(replace(replace({{ x }}, '\', '\\'), '|', '\|'), '*', '\*'), '.',
        case when strpos({{ x }}, '..') > 0 then '\.' else '.' end)
{%- endmacro %}

{% macro written(x, is_date) -%}
    {%- if is_date -%}
        {%- set digits = "lpad(cast(cast(%s as bigint) as varchar), 8, '0')" % x -%}
        substr({{ digits }}, 1, 4) || '-' || substr({{ digits }}, 5, 2) || '-' || substr({{ digits }}, 7, 2)
    {%- else -%}
        case when {{ x }} = floor({{ x }}) and abs({{ x }}) < 1e15 then cast(cast({{ x }} as bigint) as varchar) else cast({{ x }} as varchar) end
    {%- endif -%}
{%- endmacro %}

{# The number of a day, from YYYYMMDD. The year starts in March, so that leap days come last. #}
{% macro days(x) -%}
    {%- set month = "(floor(%s / 100) - 100 * floor(%s / 10000))" % (x, x) -%}
    {%- set year = "(floor(%s / 10000) - case when %s < 3 then 1 else 0 end)" % (x, month) -%}
    365 * {{ year }} + floor({{ year }} / 4) - floor({{ year }} / 100) + floor({{ year }} / 400)
    + floor((153 * ({{ month }} + case when {{ month }} < 3 then 9 else -3 end) + 2) / 5) + {{ x }} - 100 * floor({{ x }} / 100)
{%- endmacro %}
