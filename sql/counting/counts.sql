{# Steps on counts: rows of item bits, group_bits and count columns. #}
{% from "macros/counts.sql" import totals %}
{% from "macros/item_bits.sql" import bits %}

-- name: finished
-- Every context that was kept, and the empty one.
{# In: profiles, tallies, words, counts. #}
select {% for word in words %}cast(0 as bigint) as item_bits_{{ word }}, {% endfor %}group_bits{{ totals(counts) }}
from {{ profiles }}
group by group_bits
{% for tally in tallies %}
union all select * from {{ tally }}
{% endfor %}

-- name: contexts
-- Each context that was counted, once.
{# In: counts, words. #}
select distinct {{ bits(words) }} from {{ counts }}

-- name: added
-- Profiles, or changes to them, added up.
{# In: parts, words. #}
with together as (
    {% for part in parts %}
    select * from {{ part }}{{ " union all" if not loop.last }}
    {% endfor %}
),
added as (
    select {{ bits(words) }}, group_bits{{ totals(("n", "c")) }}
    from together
    group by {{ bits(words) }}, group_bits
)
select * from added where n <> 0 or c <> 0
