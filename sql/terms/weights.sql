-- Look for faults in a column of weights, over the rows that count.
{# In: rows, weight and written (its number and its text). Out: one row. #}
select count(*) filter (where {{ weight }} is null or {{ weight }} < 0) as bad,
    min(coalesce({{ written }}, '')) filter (where {{ weight }} is null or {{ weight }} < 0) as bad_example,
    min({{ weight }}) filter (where {{ weight }} <> floor({{ weight }})) as fraction,
    sum({{ weight }}) as total
from {{ rows }}
