{# Picks as profiles of the change in the counts: each leaves its old profile and joins its new one.
   In: picks, words. Out: the words, group_bits, n, c. #}
select {{ words | join(", ") }}, -amount as n, -amount * adverse as c from {{ picks }}
union all
select new_{{ words | join(", new_") }}, amount, amount * new_adverse from {{ picks }}
