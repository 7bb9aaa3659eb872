{# The distinct combinations of quasi-identifiers, with all that the partition needs to know.
   In: census, most (lanes).
   Out: profile (numbered so that alike ones are near), the codes q<position>, and the census's
        counts, words and spots. #}
{% from "privacy/cells.sql" import values %}
{% from "privacy/lanes.sql" import lane %}
{% set codes %}{% for domain in census.quasi | sort(attribute="values") | sort(attribute="as_bits", reverse=true) %}q{{ domain.at }}{{ ", " if not loop.last }}{% endfor %}{% endset %}
with folded as (
    select {{ codes }}, cast(sum(n) as integer) as n
        {% for lanes in census.lanes %}
        {% for name in lanes.names %}
        , cast(sum(case when l{{ lanes.domain.at }}.lane = {{ loop.index0 }} then n else 0 end) as integer) as {{ name }}
        {% endfor %}
        {% endfor %}
    from {{ census.combinations }} as combination
    {% for lanes in census.lanes %}
    {% set domain = lanes.domain %}
    left join (select code, {{ lane(domain, lanes.ranged, "own", most) }} as lane from {{ values(domain) }} as own) as l{{ domain.at }}
        on l{{ domain.at }}.code = q{{ domain.at }}
    {% endfor %}
    group by {{ codes }}
)
select cast(row_number() over (order by {{ codes }}) as integer) as profile, folded.*
    {% for word in census.words %}
    , cast(0 as bigint)
        {% for at, (own, first) in census.bits.items() if "w%d" % own == word %}
        + (cast({{ 2 ** first }} as bigint) << q{{ at }})
        {% endfor %}
        as {{ word }}
    {% endfor %}
    {% for domain in census.quasi if not domain.as_bits %}
    , d{{ domain.at }}.spot as x{{ domain.at }}
    {% for level in range(1, domain.levels + 1) %}
    , d{{ domain.at }}.node{{ level }} as x{{ domain.at }}_{{ level }}
    {% endfor %}
    {% endfor %}
from folded
{% for domain in census.quasi if not domain.as_bits %}
left join {{ values(domain) }} as d{{ domain.at }} on d{{ domain.at }}.code = q{{ domain.at }}
{% endfor %}
