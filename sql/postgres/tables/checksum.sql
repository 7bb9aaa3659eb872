{# A quick digest of a whole table, to compare two within one run.
   In: rows. Out: one row. #}
select count(*) as records, sum(hashtextextended(cast(whole as text), 0)) as digest from {{ rows }} as whole
