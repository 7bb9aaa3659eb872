{# In: marked (rows.sql), fields. Out: the source rows that meet none of the conditions. #}
select row_id{% for field in fields %}, c{{ field.position }}{% endfor %} from {{ marked }} where group_bits = 0
