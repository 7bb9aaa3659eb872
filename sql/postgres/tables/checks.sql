{# PostgreSQL's form of the checks on a table's rows. #}

-- name: checksum
-- A quick digest of a whole table, to compare two within one run.
{# In: rows. Out: records, digest. #}
select count(*) as records, sum(hashtextextended(cast(whole as text), 0)) as digest
from {{ rows }} as whole
