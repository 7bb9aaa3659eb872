{# Members whose threshold can be compared with the counts of packed.sql. In: members. #}
select group_bits, group_id, least(least_rows, {{ 2 ** 31 - 1 }}) * {{ 2 ** 32 }} as least_rows from {{ members }}
