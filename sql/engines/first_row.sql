{# In: relation. Out: any one row, which shows its columns. #}
select * from {{ relation }} limit 1
