{# The distinct profiles whose impact is wanted.
   In: units, layout, prefix (of the words). Out: the words, and one group_bits for all. #}
{% from "macros/words.sql" import renamed %}
select distinct {{ renamed(layout, prefix, "w") }}, 0 as group_bits from {{ units }}
