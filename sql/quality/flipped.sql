{# What turning some rows' decisions around does to the counts.
   In: profiles (of those rows, beforehand), layout. Out: the words, group_bits, n, c. #}
{% from "macros/words.sql" import words %}
select {{ words(layout) }}, group_bits, cast(0 as bigint) as n, profiles.n - 2 * profiles.c as c from {{ profiles }} as profiles
