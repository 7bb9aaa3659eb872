{# In: loaded. Out: row_id (the record number), c0, c1, ... #}
select rowid + 1 as row_id, * from {{ loaded }}
