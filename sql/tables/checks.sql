{# Checks on a table's rows. #}

-- name: key
-- Count the rows that a key column fails to identify.
{# In: rows, key. Out: empty, repeated. #}
select count(*) - count(c{{ key.position }}) as "empty",
    count(c{{ key.position }}) - count(distinct c{{ key.position }}) as repeated
from {{ rows }}

-- name: checksum
-- A quick digest of a whole table, to compare two within one run.
{# In: rows, fields. Out: records, digest. #}
select count(*) as records, sum(hash(row_id{% for field in fields %}, c{{ field.position }}{% endfor %})) as digest
from {{ rows }}

-- name: not_applied
-- Count the updated rows that do not read back as they should, as when a trigger has stepped in.
{# In: rows (the table itself), edited, fields. Out: n. #}
select count(*) as n
from {{ edited }} as edited left join {{ rows }} as stored on stored.row_id = edited.row_id
where stored.row_id is null
    {% for field in fields %}
    or stored.c{{ field.position }} is distinct from edited.c{{ field.position }}
    {% endfor %}
