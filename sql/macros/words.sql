{# Macros for the words of the one-hot table: BIGINT columns w0, w1, ... with one bit per item.
   In standalone.sql the layout is `as_text`, and each word is the label of one column's item. #}

{% from "macros/reading.sql" import holds, row_text %}

{% macro words(layout, prefix="w") -%}
    {% for word in layout.words %}{{ prefix }}{{ word }}{{ ", " if not loop.last }}{% endfor %}
{%- endmacro %}

{% macro renamed(layout, old, new) -%}
    {% for word in layout.words %}{{ old }}{{ word }} as {{ new }}{{ word }}{{ ", " if not loop.last }}{% endfor %}
{%- endmacro %}

{# The words with only the bits of masks left. #}
{% macro masked(masks, prefix="w") -%}
    {% for mask in masks %}{{ prefix }}{{ loop.index0 }} & {{ mask }} as w{{ loop.index0 }}{{ ", " if not loop.last }}{% endfor %}
{%- endmacro %}

{% macro same(layout, left, right, masks=none) -%}
    {% for word in layout.words -%}
        {{ "(%s%d & %d)" % (left, word, masks[word]) if masks else left ~ word }} = {{ right }}{{ word }}{{ " and " if not loop.last }}
    {%- endfor %}
{%- endmacro %}

{% macro subset(layout, small, large) -%}
    {% for word in layout.words -%}
        {{ ("{1}{2} in ('', {0}{2})" if layout.as_text else "({0}{2} & {1}{2}) = {1}{2}").format(large, small, word) }}{{ " and " if not loop.last }}
    {%- endfor %}
{%- endmacro %}

{# The two lowest bits of each word, as a0, a1, ...: a context's items in its most varied columns. #}
{% macro anchor(layout) -%}
    {% for word in layout.words -%}
        {% set rest = "(w%d & (w%d - 1))" % (word, word) -%}
        {{ "''" if layout.as_text else "w%d - (%s & (%s - 1))" % (word, rest, rest) }} as a{{ word }}{{ ", " if not loop.last }}
    {%- endfor %}
{%- endmacro %}

{% macro has_any(masks, prefix="w") -%}
    (false{% for mask in masks %}{% if mask %} or ({{ prefix }}{{ loop.index0 }} & {{ mask }}) <> 0{% endif %}{% endfor %})
{%- endmacro %}

{% macro has_items(words, prefix) -%}
    true{% for word in words %}{% if word %} and ({{ prefix }}{{ loop.index0 }} & {{ word }}) = {{ word }}{% endif %}{% endfor %}
{%- endmacro %}

{# The number of conditions in a context. #}
{% macro length(masks, prefix="w") -%}
    ({% for mask in masks %}cast(bit_count({{ prefix }}{{ loop.index0 }} & {{ mask }}) as integer){{ " + " if not loop.last }}{% endfor %})
{%- endmacro %}

{% macro size(layout) -%}
    {%- if layout.as_text -%}
    (0{% for word in layout.words %} + case when w{{ word }} = '' then 0 else 1 end{% endfor %})
    {%- else -%}
    {{ length(layout.all_masks) }}
    {%- endif -%}
{%- endmacro %}

{% macro skip_others(items, column) -%}
    {%- set spellings = [] -%}
    {%- for item in items %}{% set _ = spellings.extend(column.spellings.get(item.text, ())) %}{% endfor -%}
    {%- if spellings and not (column.by_folding or items | selectattr("bounds") | list or items | selectattr("negated") | list) -%}
    when {{ row_text(column) }} not in ({{ spellings | literal }}) then 0
    {%- endif -%}
{%- endmacro %}

{# The words of a row of rows.sql. #}
{% macro encoded(layout, columns, prefix="w") -%}
    {% for word in layout.words %}
    cast(0
        {% for column in layout.columns if word in column.words %}
        + case
            {% if column.words | length > 2 %}
            {# One lookup spares most rows this word's many comparisons. #}
            {{ skip_others(column.words[word].values() | list, columns[column.name]) }}
            {% endif %}
            {% for bit, item in column.words[word].items() %}
            when {{ holds(item, columns) }} then cast({{ bit }} as bigint)
            {% endfor %}
            else 0 end
        {% endfor %}
    as bigint) as {{ prefix }}{{ word }}{{ "," if not loop.last }}
    {% endfor %}
{%- endmacro %}

{# What identifies a rule: its group, its context w, and its premise x. #}
{% macro rule_name(layout, table="") -%}
    {{ table }}group_id, {{ words(layout, table ~ "w") }}, {{ words(layout, table ~ "x") }}
{%- endmacro %}

{% macro group_label(terms) -%}
    {%- if terms.layout.as_text -%}
    group_id
    {%- else -%}
    case group_id{% for group in terms.groups %} when {{ group.id }} then {{ group.label | literal }}{% endfor %} end
    {%- endif -%}
{%- endmacro %}

{# A context in words, sorted by column, without the items of `less`. #}
{% macro spelled(layout, prefix, less=none) -%}
    concat_ws(' & ', cast(null as varchar)
        {%- for word in layout.words if layout.as_text %}, nullif({{ prefix }}{{ word }}, {{ less ~ word if less else "''" }}){% endfor %}
        {%- for column in ([] if layout.as_text else layout.by_name) %}{% for word, items in column.words.items() %},
        case ({{ prefix }}{{ word }}{{ " - %s%d" % (less, word) if less }}) & {{ column.masks[word] }}
            {%- for bit, item in items.items() %} when {{ bit }} then {{ item.label | literal }}{% endfor %} end
        {%- endfor %}{% endfor %})
{%- endmacro %}

{# 1, 2, ...: the first columns of a select, for its GROUP BY. #}
{% macro first(count) -%}
    {{ range(1, count + 1) | join(", ") }}
{%- endmacro %}
