{# In: bitmaps. Out: each block once, with its cell, adverse and weight. #}
select distinct block, cell, adverse, weight from {{ bitmaps }}
