{# The inverse of packed.sql. In: counts, layout. Out: the words, group_bits, n, c. #}
{% from "macros/words.sql" import words %}
select {{ words(layout) }}, group_bits, packed.n >> 32 as n, packed.n & {{ 2 ** 32 - 1 }} as c from {{ counts }} as packed
