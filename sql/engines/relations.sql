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
