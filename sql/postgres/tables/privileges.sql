{# How much of a table this role may update. In: table. Out: on_table, on_some_column. #}
select has_table_privilege({{ table | literal }}, 'update') as on_table,
    has_any_column_privilege({{ table | literal }}, 'update') as on_some_column
