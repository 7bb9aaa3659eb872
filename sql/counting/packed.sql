{# Both counts in one column, which makes a sweep a fifth faster: n in the high half of a BIGINT and
   c in the low half. Sums stay apart while the table has under 2^31 rows.
   In: profiles, layout. Out: the words, group_bits, n. #}
{% from "macros/words.sql" import words %}
select {{ words(layout) }}, group_bits, n * {{ 2 ** 32 }} + c as n from {{ profiles }}
