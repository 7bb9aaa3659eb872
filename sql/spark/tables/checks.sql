{# Spark's form of the checks on a table's rows. #}

-- name: checksum
-- A quick digest of a whole table, to compare two within one run.
-- Spark cannot hash a map or a variant, so a nested value goes by its text.
{# In: rows, fields. Out: records, digest. #}
select count(*) as records, sum(hash(row_id
    {% for field in fields %}
    {% if field.storage == "other" %}
    , cast(c{{ field.position }} as string)
    {% else %}
    , c{{ field.position }}
    {% endif %}
    {% endfor %}
)) as digest
from {{ rows }}
