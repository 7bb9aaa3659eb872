{# From the rows that a method may change to a queue of units. #}
{% from "macros/counts.sql" import totals %}
{% from "macros/item_bits.sql" import bits, size %}
{% from "macros/units.sql" import unit_columns %}

-- name: folded
-- Rows that nothing can tell apart, folded into units.
{# In: rows, unit, only_adverse, any_of (group bits of which a row must have one, or none). Out: the unit's key, n. #}
with one_hot as (
    select {{ unit_columns(unit) }}
    from {{ rows }}
    where {{ "adverse = 1" if only_adverse else "true" }}
        {% if any_of %}
        and (group_bits & {{ any_of }}) <> 0
        {% endif %}
)
select {{ unit.key | join(", ") }}, count(*) as n
from one_hot
group by {{ unit.key | join(", ") }}

-- name: item_counts
-- The counts of the whole table and of each single item, for naive Bayes.
{# In: counts, words. Out: the item bits, n, c. #}
select {{ bits(words) }}{{ totals(("n", "c")) }}
from {{ counts }}
where {{ size(words, "item_bits") }} <= 1
group by {{ bits(words) }}

-- name: queue
-- The order in which units are changed. First by rank, then by the odds of a favourable decision:
-- the highest first among adverse rows and the lowest first among the others, so that borderline rows
-- lead. Then the lowest impact count, and last a hash.
{# In: units, unit, odds (for each word's column mask, the odds by bit; or none) and their grain,
       impacts (or none) with their words and the units' name for those. Out: the units, with unit (their place). #}
select units.*,
    row_number() over (order by
        {% if unit.rank %}
        rank_value * (1 - 2 * adverse),
        {% endif %}
        {% if odds %}
        (1 - 2 * adverse) * floor((0
            {% for (word, mask), by_bit in odds.items() %}
            + case units.item_bits_{{ word }} & {{ mask }}{% for bit, score in by_bit.items() %} when {{ bit }} then {{ score }}{% endfor %} else 0 end
            {% endfor %}
        ) / {{ grain }}),
        {% endif %}
        {{ "impact," if impacts }}
        md5(concat_ws(' '{% for column in unit.key if column != "rank_value" %}, units.{{ column }}{% endfor %}))
    ) as unit
from {{ units }} as units
{% if impacts %}
join {{ impacts }} as impacts
    on {% for word in words %}impacts.item_bits_{{ word }} = units.{{ name }}_{{ word }}{{ " and " if not loop.last }}{% endfor %}

{% endif %}
