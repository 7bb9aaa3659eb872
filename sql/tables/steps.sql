{# The UPDATE statements that a change table calls for, in order.
   In: changes. Out: step, place, cells. #}
select step, place, count(*) as cells from {{ changes }} group by step, place order by step, place
