{# Macros that read a cell as text or as a number, and test it. #}

{% set before = "^\\s*[-+(]? *[$\u20ac\u00a3\u00a5]? *-?" %}
{% set after = " *[%$\u20ac\u00a3\u00a5]?[-)]?\\s*$" %}
{% set day = "(0?[1-9]|[12][0-9]|3[01])" %}
{% set month = "(0?[1-9]|1[0-2]|(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*)" %}
{% set year = "([0-9]{4}|[0-9]{2})" %}
{% set gap = "[-/., ]+" %}
{% set time = "(?:,?[ t].*)?\\s*$" %}
{% set month_name = "(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)" %}
{% set year_and_month %}(?i)^\s*((?:19|20)[0-9][0-9])[-/ ](0[1-9]|1[0-2]|{{ month_name }})\s*${% endset %}
{% set month_and_year %}(?i)^\s*(0?[1-9]|1[0-2]|{{ month_name }})[-/, ]+((?:19|20)?[0-9][0-9])\s*${% endset %}
{# As in Dec-04, which could be a day, or 10-12, which could be a band. #}
{% set unclear_month = "(?i)^ *(?:[a-z]+[-/, ]+(?:0[1-9]|[12][0-9]|3[01])|[0-9]+[-/, ]+[0-9][0-9]) *$" %}
{% set patterns = {
    "ym": year_and_month,
    "my": month_and_year,
    "point": before ~ "(?:[0-9]+|[1-9][0-9]{0,2}(?:[,' ][0-9]{3})+)(?:[.][0-9]+)?" ~ after,
    "comma": before ~ "(?:[0-9]+|[1-9][0-9]{0,2}(?:[.' ][0-9]{3})+)(?:,[0-9]+)?" ~ after,
    "ymd": "(?i)^\\s*([0-9]{4})[-/.]" ~ month ~ "[-/.]" ~ day ~ time,
    "dmy": "(?i)^\\s*" ~ day ~ gap ~ month ~ gap ~ year ~ time,
    "mdy": "(?i)^\\s*" ~ month ~ gap ~ day ~ gap ~ year ~ time,
} %}

{% macro text(field) -%}
    {{ "c%d" % field.position if field.storage == "text" else "cast(c%d as varchar)" % field.position }}
{%- endmacro %}

{# The text of a column in a row of rows.sql. #}
{% macro row_text(column) -%}
    {% if column.format %}{{ text(column.field) }}{% else %}text_{{ column.field.position }}{% endif %}
{%- endmacro %}

{# Typographic and full-width characters as their plain twins. #}
{% macro plain(x) -%}
    case when regexp_matches({{ x }}, '[^ -~]') then translate({{ x }}, {{ TYPESET | literal }}, {{ UNTYPESET | literal }}) else {{ x }} end
{%- endmacro %}

{# The form in which text is compared: no case, no stray spaces. #}
{% macro fold(x) -%}
    lower(trim(regexp_replace(nfc_normalize({{ plain(x) }}), '[ \t\r\n\f\x00]+', ' ', 'g')))
{%- endmacro %}

{# The number that x holds in the given format, or null. A date gives YYYYMMDD. #}
{% macro number(x, format, first_year=none) -%}
    {%- if format == "native" -%}
        cast({{ x }} as double)
    {%- elif format == "date" -%}
        cast(extract(year from {{ x }}) * 10000 + extract(month from {{ x }}) * 100 + extract(day from {{ x }}) as double)
    {%- elif format == "plain" -%}
        try_cast({{ x }} as double)
    {%- elif format == "point" -%}
        coalesce(try_cast({{ x }} as double), {{ _dressed(x, format, ".") }})
    {%- elif format == "comma" -%}
        coalesce({{ _dressed(x, format, ",") }}, try_cast(translate({{ x }}, ',.', '.x') as double))
    {%- else -%}
        {{ _date(x, format, first_year) }}
    {%- endif -%}
{%- endmacro %}

{# The number in a source's cell. #}
{% macro cell_number(column) -%}
    {%- set stored %}c{{ column.field.position }}{% endset -%}
    {%- if column.format == "native" and column.field.storage == "integer" -%}
        {{ number(stored, column.format) }}
    {%- elif column.format in ("native", "date") -%}
        {{ finite(number(stored, column.format)) }}
    {%- elif column.format == "plain" -%}
        {{ finite(number(text(column.field), column.format)) }}
    {%- elif column.format in ("point", "comma") -%}
        {{ finite(number(plain(text(column.field)), column.format)) }}
    {%- else -%}
        {{ number(plain(text(column.field)), column.format, column.first_year) }}
    {%- endif -%}
{%- endmacro %}

{# NaN and infinity are no numbers. #}
{% macro finite(x) -%}
    case when abs({{ x }}) < 1e300 then {{ x }} end
{%- endmacro %}

{# A number with thousands separators, a currency, a percent sign or an accountant's minus. #}
{% macro _dressed(x, format, mark) -%}
    case when regexp_matches({{ x }}, {{ patterns[format] | literal }}) then
        try_cast(replace(regexp_replace({{ x }}, '[^0-9{{ mark }}]', '', 'g'), ',', '.') as double)
        * case when regexp_matches({{ x }}, '[-(]') then -1 else 1 end
    end
{%- endmacro %}

{# The year, month or day ("y", "m" or "d") of a date, as it is written. #}
{% macro date_part(x, order, letter) -%}
    regexp_extract({{ x }}, {{ patterns[order] | literal }}, {{ order.index(letter) + 1 }})
{%- endmacro %}

{% macro _date(x, order, first_year) -%}
    {%- set year, month = date_part(x, order, "y"), date_part(x, order, "m") -%}
    case when regexp_matches({{ x }}, {{ patterns[order] | literal }}) then
        10000 * case when length({{ year }}) = 4 then cast({{ year }} as double)
            else cast({{ first_year }} + (cast({{ year }} as integer) + 2100 - {{ first_year }}) % 100 as double) end
        + 100 * coalesce(
            try_cast({{ month }} as double),
            (strpos('janfebmaraprmayjunjulaugsepoctnovdec', lower(substr({{ month }}, 1, 3))) + 2) / 3)
        + {% if "d" in order %}cast({{ date_part(x, order, "d") }} as double){% else %}1{% endif %}

    end
{%- endmacro %}

{# Whether a row of rows.sql meets a Match. Null stands for false. #}
{% macro holds(match, columns) -%}
    {%- set column = columns[match.column] -%}
    {%- set at = column.field.position -%}
    {%- set test -%}
        {%- if match.bounds -%}
            {%- for operator, bound in match.bounds -%}
                number_{{ at }} {{ operator }} {{ bound | literal }}{{ " and " if not loop.last }}
            {%- endfor -%}
            {%- if match.is_range and column.markers.numbers %} and number_{{ at }} not in ({{ column.markers.numbers | literal }}){% endif -%}
            {%- if column.bands_in(match) %} or {{ fold(row_text(column)) if column.by_folding else row_text(column) }} in ({{ column.band_spellings(match) | literal }}){% endif -%}
        {%- elif column.by_folding -%}
            {# A table may come to hold yes and no as booleans. #}
            {{ fold(row_text(column)) }} in ({{ [match.text, {"yes": "true", "y": "true", "t": "true", "no": "false", "n": "false", "f": "false"}.get(match.text, match.text)] | unique | list | literal }})
        {%- elif column.spellings.get(match.text, ()) | length == 1 -%}
            {{ row_text(column) }} = {{ column.spellings[match.text] | literal }}
        {%- elif column.spellings.get(match.text) -%}
            {{ row_text(column) }} in ({{ column.spellings[match.text] | literal }})
        {%- else -%}
            false
        {%- endif -%}
    {%- endset -%}
    {%- if match.negated -%}
        ({{ filled(column) }} and not coalesce({{ test }}, false))
    {%- else -%}
        ({{ test }})
    {%- endif -%}
{%- endmacro %}

{% macro any_holds(matches, columns) -%}
    ({% for match in matches %}{{ holds(match, columns) }}{{ " or " if not loop.last }}{% else %}false{% endfor %})
{%- endmacro %}

{# Whether a cell's value is known: it is neither empty nor a marker. Null stands for false. #}
{% macro filled(column) -%}
    {%- set at, markers = column.field.position, column.markers -%}
    (
    {%- if column.format in ("native", "date") or column.field.storage == "single" -%}
        number_{{ at }} is not null
    {%- elif column.by_folding -%}
        {%- set folded = fold(row_text(column)) -%}
        {{ folded }} not in (''{% for word in markers.words %}, {{ word | literal }}{% endfor %})
        {%- if markers.by_words %} and (not regexp_matches({{ folded }}, {{ MISSING | literal }})
            {%- if markers.spared %} or {{ folded }} in ({{ markers.spared | literal }}){% endif %})
        {%- endif -%}
    {%- else -%}
        {{ row_text(column) }} <> ''
        {%- for spelling in column.spellings.get("", ()) if spelling %} and {{ row_text(column) }} <> {{ spelling | literal }}{% endfor -%}
        {%- for spelling in markers.spellings %} and {{ row_text(column) }} <> {{ spelling | literal }}{% endfor -%}
    {%- endif -%}
    {%- if markers.unknown_numbers %} and coalesce(number_{{ at }} not in ({{ markers.unknown_numbers | literal }}), true){% endif -%}
    )
{%- endmacro %}
