{# In: table. Out: column_name and column_type. #}
describe select * from {{ table }}
