{# In: bitmaps. Out: each block once, with its group_bits, adverse and weight. #}
select distinct block, group_bits, adverse, weight from {{ bitmaps }}
