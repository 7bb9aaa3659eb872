{# The order in which units are changed. First by --rank-by, then by the odds of a favourable decision:
   the highest first among adverse rows and the lowest first among the others, so that borderline rows
   lead. Then the lowest impact count, and last a hash.
   In: units, pool, odds (for each word's column mask, the odds by bit; or none),
       impacts (or none) with their layout and prefix.
   Out: the units, with unit (their place in the queue). #}
{% from "macros/words.sql" import same %}
select units.*,
    row_number() over (order by
        {% if pool.rank %}
        rank_value * (1 - 2 * adverse),
        {% endif %}
        {% if odds %}
        (1 - 2 * adverse) * floor((0
            {% for (word, mask), by_bit in odds.items() %}
            + case units.w{{ word }} & {{ mask }}{% for bit, score in by_bit.items() %} when {{ bit }} then {{ score }}{% endfor %} else 0 end
            {% endfor %}
        ) / {{ grain }}),
        {% endif %}
        {{ "impact," if impacts }}
        md5(concat_ws(' '{% for column in pool.key if column != "rank_value" %}, units.{{ column }}{% endfor %}))
    ) as unit
from {{ units }} as units
{% if impacts %}
join {{ impacts }} as impacts on {{ same(layout, "impacts.w", "units." ~ prefix) }}
{% endif %}
