{# What the executor does with any relation. #}

-- name: count
-- Count the rows of a relation.
{# In: relation. Out: n. #}
select count(*) as n from {{ relation }}

-- name: first_row
-- Any one row, which shows a relation's columns.
{# In: relation. Out: its columns. #}
select * from {{ relation }} limit 1

-- name: everything
-- All the rows of a relation.
{# In: relation. Out: its columns. #}
select * from {{ relation }}

-- name: union
-- All the rows of several relations.
{# In: relations, all with the same columns. Out: those columns. #}
{% for relation in relations %}
select * from {{ relation }}{{ " union all" if not loop.last }}
{% endfor %}

-- name: columns
-- List the columns of a table.
{# In: table. Out: column_name, column_type. #}
describe select * from {{ table }}

-- name: create
-- Make a lasting table from scratch rows.
{# In: name, rows. #}
create table {{ name }} as select * from {{ rows }}

-- name: drop
-- Take back a table that this run made, on an engine without transactions.
{# In: name. #}
drop table if exists {{ name }}
