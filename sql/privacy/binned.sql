{# The rows in coarse values, thinned by a digest of those values so that their order cannot matter.
   In: rows, domains, bins, share (of the rows to keep). Out: b<position>, n. #}
{% from "privacy/cells.sql" import join_codes %}
{% set names = [] %}
with coarse as (
    select
        {% for domain in domains %}
        {% set _ = names.append("b%d" % domain.at) %}
        {% if domain.numbers or domain.levels %}
        cast(floor(d{{ domain.at }}.code * {{ [bins / domain.values, 1.0] | min | float | literal }}) as integer)
        {% else %}
        cast(least(d{{ domain.at }}.rarity, {{ bins - 1 }}) as integer)
        {% endif %}
        as {{ names[-1] }},
        {% endfor %}
        count(*) as n
    from {{ rows }} as source
    {% for domain in domains %}
    {{ join_codes(domain) }}
    {% endfor %}
    group by {{ range(1, domains | length + 1) | join(", ") }}
),
{# A rare combination stands for several, so that every count keeps its expected value. #}
drawn as (
    select *, md5(concat_ws(':', {{ names | join(", ") }})) as digest from coarse
)
select {{ names | join(", ") }}, greatest(n, {{ (1 / share) | float | literal }}) as n
from drawn
where n * {{ share | float | literal }} * 256 > 16 * strpos('123456789abcdef', substr(digest, 1, 1)) + strpos('123456789abcdef', substr(digest, 2, 1))
