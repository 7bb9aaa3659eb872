{# In: candidates, counted (bitmap_counts.sql), members. Out: the candidates that reach the support in some group. #}
select * from {{ candidates }}
where candidate in (
    select candidate
    from {{ counted }} join {{ members }} using (group_bits)
    group by candidate, group_id, least_rows
    having sum(n) >= least_rows
)
