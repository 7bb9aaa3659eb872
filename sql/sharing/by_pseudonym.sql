{# In: table, fields (the pseudonyms). Out: the table, under a row_id that sorts it by them. #}
select ({% for field in fields %}c{{ field.position }}, {% endfor %}row_id) as row_id, * exclude (row_id) from {{ table.rows }}
