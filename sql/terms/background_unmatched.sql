{# The values of the table's key columns that the background lacks.
   In: own and theirs (both read_values.sql), places (the table's to the background's).
   Out: place, raw, number, shown (one text for all spellings), n. #}
select place, raw, number, coalesce(folded, cast(number as varchar)) as shown, cast(sum(n) as bigint) as n
from {{ own }} as own
where place in ({{ places | list | literal }}) and (folded <> '' or number is not null)
    and not exists (
        select 1 from {{ theirs }} as theirs
        where theirs.place = case own.place{% for own, other in places.items() %} when {{ own }} then {{ other }}{% endfor %} end
            and coalesce(theirs.folded, '') = coalesce(own.folded, '')
            and coalesce(theirs.number, 0) = coalesce(own.number, 0)
    )
group by place, raw, number, folded
