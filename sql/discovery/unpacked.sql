{# The inverse of packed.sql. In: counts, layout. Out: the words, cell, n, c. #}
{% from "discovery/words.sql" import words %}
select {{ words(layout) }}, cell, packed.n >> 32 as n, packed.n & {{ 2 ** 32 - 1 }} as c from {{ counts }} as packed
