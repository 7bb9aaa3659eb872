{# The rows of a reshaped table, and its new columns. In: table, fields. Out: row_id, the fields by position. #}
select row_id{% for field in fields %}, c{{ field.position }}{% endfor %} from {{ table.rows }} order by row_id
