{# Every context that the sweep kept, and the empty one.
   In: profiles, tallies, layout, counts. Out: the words, group_bits, and the counts. #}
{% from "macros/counts.sql" import totals %}
select {% for word in layout.words %}cast(0 as bigint) as w{{ word }}, {% endfor %}group_bits{{ totals(counts) }}
from {{ profiles }}
group by group_bits
{% for tally in tallies %}
union all select * from {{ tally }}
{% endfor %}
