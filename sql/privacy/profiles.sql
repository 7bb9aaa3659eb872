{% from "macros/domains.sql" import join_codes, values %}
-- name: combinations
-- Count the rows that have each combination of values.
{# In: rows (c0, c1, ...), domains. Out: code_<position> for each domain, row_count. #}
select {% for domain in domains %}domain_{{ domain.position }}.code as {{ domain.code }}, {% endfor %}count(*) as row_count
from {{ rows }} as source
{% for domain in domains %}
{{ join_codes(domain) }}
{% endfor %}
group by {% for domain in domains %}domain_{{ domain.position }}.code{{ ", " if not loop.last }}{% endfor %}

-- name: counters
-- Give each sensitive value a counter. With too many values, several share one.
{# In: domain, by_range, first (1 if there is an empty value), counters and filled_values (how many
       there are, without the empty value's). Out: code, counter, row_count. #}
select code, row_count,
    -- The empty value has the first counter to itself.
    case when folded = '' then 0 else {{ first }} +
        {% if by_range %}
        -- Neighbouring numbers go together.
        floor((code - {{ first }}) * {{ counters }}e0 / {{ filled_values }})
        {% else %}
        -- The values take turns, from the commonest.
        (row_number() over (order by folded = '', rarity) - 1) % {{ counters }}
        {% endif %}
    end as counter
from {{ values(domain) }} as domain_values

-- name: counter_totals
-- Count the whole table's rows in each counter.
{# In: counters. Out: row_count, in the counters' order. #}
select cast(sum(row_count) as bigint) as row_count from {{ counters }} group by counter order by counter

-- name: profiles
-- Fold the rows into profiles: one for each combination of quasi-identifiers, with all that a cut needs to know.
{# In: combinations, codes (in the order that numbers the profiles), sensitive (SensitiveCounts),
       columns (QuasiColumn), bit_columns, ordered_domains (those that are not held as bits).
   Out: profile, code_<position>, row_count, sensitive_<position>_count_<counter>, value_bits_<n>,
        scaled_<position>, node_<position>_level_<level>. #}
with folded as (
    select {{ codes | join(", ") }}, cast(sum(combination.row_count) as integer) as row_count
        {% for counts in sensitive %}
        {% for name in counts.names %}
        , cast(sum(case when counters_{{ counts.position }}.counter = {{ loop.index0 }} then combination.row_count else 0 end) as integer) as {{ name }}
        {% endfor %}
        {% endfor %}
    from {{ combinations }} as combination
    {% for counts in sensitive %}
    left join {{ counts.counters }} as counters_{{ counts.position }} on counters_{{ counts.position }}.code = code_{{ counts.position }}
    {% endfor %}
    group by {{ codes | join(", ") }}
)
-- Alike profiles get near numbers. A column of few categories sets one bit, so that bit_or gives
-- a class's set of them. Any other gives a number, whose lowest and highest bound a class.
select cast(row_number() over (order by {{ codes | join(", ") }}) as integer) as profile, folded.*
    {% for bits in bit_columns %}
    , cast(0 as bigint)
        {% for column in columns if column.bits == bits %}
        + (cast({{ column.first_bit }} as bigint) << {{ column.code }})
        {% endfor %}
        as {{ bits }}
    {% endfor %}
    {% for domain in ordered_domains %}
    , domain_{{ domain.position }}.scaled as scaled_{{ domain.position }}
    {% for level in range(1, domain.levels + 1) %}
    , domain_{{ domain.position }}.node_{{ level }} as node_{{ domain.position }}_level_{{ level }}
    {% endfor %}
    {% endfor %}
from folded
{% for domain in ordered_domains %}
left join {{ values(domain) }} as domain_{{ domain.position }} on domain_{{ domain.position }}.code = {{ domain.code }}
{% endfor %}

-- name: unique
-- Count the rows that are alone with their quasi-identifiers.
{# In: profiles. Out: row_count. #}
select count(*) as row_count from {{ profiles }} as profiles where profiles.row_count = 1
