{# Two change tables as one, the second after the first. In: first, second. #}
select * from {{ first }}
union all
select step + (select coalesce(max(step), 0) from {{ first }}) as step, row_id, place, old, new, reason from {{ second }}
