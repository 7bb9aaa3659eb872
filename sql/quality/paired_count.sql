{# In: before, after, key. Out: n, the pairs of rows, and keys, how many of the earlier rows they hold. #}
{% from "repair/pairing.sql" import paired %}
select count(*) as n, count(distinct earlier.row_id) as keys from {{ paired(before, after, key) }}
