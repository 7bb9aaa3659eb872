{# Macros for sets of items. Each item has one bit in a row of BIGINT words: item_bits_0, item_bits_1, ...
   A rule's context is held the same way as context_0, ..., and its premise as premise_0, ...
   `words` numbers the words, and `masks` has some bits for each word. #}

{% macro bits(words, name="item_bits") -%}
    {% for word in words %}{{ name }}_{{ word }}{{ ", " if not loop.last }}{% endfor %}
{%- endmacro %}

{% macro renamed(words, old, new, table=none) -%}
    {% for word in words %}{% if table %}{{ table }}.{% endif %}{{ old }}_{{ word }} as {{ new }}_{{ word }}{{ ", " if not loop.last }}{% endfor %}
{%- endmacro %}

{# The words with only the bits of the masks left. #}
{% macro masked(masks) -%}
    {% for mask in masks %}item_bits_{{ loop.index0 }} & {{ mask }} as item_bits_{{ loop.index0 }}{{ ", " if not loop.last }}{% endfor %}
{%- endmacro %}

{% macro same(words, left, right) -%}
    {% for word in words %}{{ left }}_{{ word }} = {{ right }}_{{ word }}{{ " and " if not loop.last }}{% endfor %}
{%- endmacro %}

{# Whether `right` is just what `left` has within the masks. #}
{% macro same_within(masks, left, right) -%}
    {% for mask in masks %}({{ left }}_{{ loop.index0 }} & {{ mask }}) = {{ right }}_{{ loop.index0 }}{{ " and " if not loop.last }}{% endfor %}
{%- endmacro %}

{% macro has_any(masks, name="item_bits") -%}
    (false{% for mask in masks %}{% if mask %} or ({{ name }}_{{ loop.index0 }} & {{ mask }}) <> 0{% endif %}{% endfor %})
{%- endmacro %}

{% macro has_all(masks, name="item_bits") -%}
    true{% for mask in masks %}{% if mask %} and ({{ name }}_{{ loop.index0 }} & {{ mask }}) = {{ mask }}{% endif %}{% endfor %}
{%- endmacro %}

{# The number of items within the masks. #}
{% macro count_items(masks, name="item_bits") -%}
    ({% for mask in masks %}cast(bit_count({{ name }}_{{ loop.index0 }} & {{ mask }}) as integer){{ " + " if not loop.last }}{% endfor %})
{%- endmacro %}

{# The words of a row of columns/rows.sql. `encoding` has, for each word, the columns with items in it. #}
{% macro encoded(encoding, name="item_bits") -%}
    {% for columns in encoding %}
    cast(0
        {% for column in columns %}
        + case
            {% if column.has_none %}
            when {{ column.has_none }} then 0
            {% endif %}
            {% for bit, condition in column.conditions.items() %}
            when {{ condition }} then cast({{ bit }} as bigint)
            {% endfor %}
            else 0 end
        {% endfor %}
    as bigint) as {{ name }}_{{ loop.index0 }}{{ "," if not loop.last }}
    {% endfor %}
{%- endmacro %}

{# What identifies a rule. #}
{% macro rule_name(words) -%}
    group_id, {{ bits(words, "context") }}, {{ bits(words, "premise") }}
{%- endmacro %}

{# The rest are a notation: what the steps that judge rules need to know about sets of items.
   item_labels.sql is the other one. #}
{% set ITEMS = "item_bits" %}

{% macro size(words, name) -%}
    ({% for word in words %}cast(bit_count({{ name }}_{{ word }}) as integer){{ " + " if not loop.last }}{% endfor %})
{%- endmacro %}

{% macro subset(words, small, large) -%}
    {% for word in words %}({{ large }}_{{ word }} & {{ small }}_{{ word }}) = {{ small }}_{{ word }}{{ " and " if not loop.last }}{% endfor %}
{%- endmacro %}

{# A context's anchor is the two lowest bits of each word: its items in the most varied columns.
   x & (x - 1) is x without its lowest bit. #}
{% macro anchor(words) -%}
    {% for word in words %}
    context_{{ word }} - ((context_{{ word }} & (context_{{ word }} - 1)) & ((context_{{ word }} & (context_{{ word }} - 1)) - 1)) as anchor_{{ word }}{{ "," if not loop.last }}
    {% endfor %}
{%- endmacro %}

{% macro group_label(groups) -%}
    case group_id{% for id, label in groups.items() %} when {{ id }} then {{ label | literal }}{% endfor %} end
{%- endmacro %}

{# A set of items as users read it, without those of the set `less`. #}
{% macro spelled(labels, name, less=none) -%}
    concat_ws(' & ', cast(null as varchar)
        {%- for column in labels %},
        case ({{ name }}_{{ column.word }}{% if less %} - {{ less }}_{{ column.word }}{% endif %}) & {{ column.mask }}
            {%- for bit, label in column.by_bit.items() %} when {{ bit }} then {{ label | literal }}{% endfor %} end
        {%- endfor %})
{%- endmacro %}
