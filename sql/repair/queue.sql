{# The order in which units are changed: the lowest impact count first, and ties by a hash.
   In: units, impacts (or none, where there are no contexts), layout. Out: the units, with unit (their place in the queue). #}
{% from "discovery/words.sql" import words %}
select units.*,
    row_number() over (
        order by {{ "impact," if impacts }} md5(concat_ws(' ', {{ words(layout) }}, cell))
    ) as unit
from {{ units }} as units
{% if impacts %}
join {{ impacts }} using ({{ words(layout) }})
{% endif %}
