{# Check a weight column over the rows that count.
   In: rows, place. Out: one row. #}
{% set x = "number_%d" % place %}
select count(*) filter (where {{ x }} is null or {{ x }} < 0) as bad,
    min(coalesce(cast(c{{ place }} as varchar), '')) filter (where {{ x }} is null or {{ x }} < 0) as bad_example,
    min({{ x }}) filter (where {{ x }} <> floor({{ x }})) as fraction,
    sum({{ x }}) as total
from {{ rows }}
