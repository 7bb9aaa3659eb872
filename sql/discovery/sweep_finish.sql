{# Every context that the sweep kept, and the empty one.
   In: profiles, tallies, layout, counts. Out: the words, cell, and the counts. #}
{% from "discovery/counts.sql" import totals %}
select {% for word in layout.words %}cast(0 as bigint) as w{{ word }}, {% endfor %}cell{{ totals(counts) }}
from {{ profiles }}
group by cell
{% for tally in tallies %}
union all select * from {{ tally }}
{% endfor %}
