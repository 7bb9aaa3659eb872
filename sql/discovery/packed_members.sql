{# Members whose support can be compared with the counts of packed.sql. In: members. #}
select cell, group_id, least(support, {{ 2 ** 31 - 1 }}) * {{ 2 ** 32 }} as support from {{ members }}
