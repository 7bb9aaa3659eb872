{# An empty change table. In: rows. #}
select 1 as step, row_id, 0 as place, '' as old, '' as new, '' as reason from {{ rows }} where false
