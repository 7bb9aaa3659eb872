{# In: profiles. Out: their cell if they all have the same one, or else null. #}
select case when min(cell) = max(cell) then min(cell) end as cell from {{ profiles }}
