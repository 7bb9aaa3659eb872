{# The distinct profiles whose impact is wanted.
   In: units, layout, prefix (of the words). Out: the words, and one cell for all. #}
{% from "discovery/words.sql" import renamed %}
select distinct {{ renamed(layout, prefix, "w") }}, 0 as cell from {{ units }}
