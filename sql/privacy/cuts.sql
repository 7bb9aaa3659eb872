{# The best cuts of every open class. A cut parts one column's values, in their order or from the
   commonest in the class. A small class may also be cut within a value, between two profiles.
   The best cut most lowers the loss that its rows can be expected to end with: see `outlook`.
   In a large class, columns of few values go first. Cutting them takes few steps, and a class that
   is left with two of their values loses much.
   In: open (profiles with class, size, varying), census, domains (those to cut), need, small (a size),
       fine (whether to cut within values), most (cuts for each class).
   Out: class, choice (1 for the best), dim, code, tie, and of the sides l and r: n, varying, l's words. #}
{% from "privacy/sides.sql" import width, varying, strain, room, outlook %}
{% from "privacy/cut.sql" import code_of %}
{% set by_count = [] %}
{% for domain in domains if domain.as_bits %}{% set _ = by_count.append(domain.at) %}{% endfor %}
with slices as (
    select class, dim, {{ code_of(domains) }} as code, case when size <= {{ small if fine else 0 }} then profile else 0 end as tie
        {% for name in census.counts %}, cast(sum({{ name }}) as double) as {{ name }}{% endfor %}
        {% for name in census.words %}, bit_or({{ name }}) as {{ name }}{% endfor %}
        {% for name in census.spots %}, min({{ name }}) as low_{{ name }}, max({{ name }}) as high_{{ name }}{% endfor %}

    from {{ open }} as profiles
    cross join (values {% for domain in domains %}({{ domain.at }}, {{ 2 ** loop.index0 }}){{ ", " if not loop.last }}{% endfor %}) as dims (dim, dim_bit)
    where varying & dim_bit <> 0
    group by 1, 2, 3, 4
),
sides as (
    select class, dim, code, tie
        {% for side in "lr" %}
        {% for name in census.counts %}, sum({{ name }}) over {{ side }} as {{ side }}_{{ name }}{% endfor %}
        {% for name in census.words %}, bit_or({{ name }}) over {{ side }} as {{ side }}_{{ name }}{% endfor %}
        {% for name in census.spots %}, min(low_{{ name }}) over {{ side }} as {{ side }}_low_{{ name }}, max(high_{{ name }}) over {{ side }} as {{ side }}_high_{{ name }}{% endfor %}

        {% endfor %}
    from slices
    {% set order %}partition by class, dim order by {% if by_count %}case when tie = 0 and dim in ({{ by_count | literal }}) then -n else 0 end, {% endif %}code, tie{% endset %}
    window l as ({{ order }} rows between unbounded preceding and current row),
        r as ({{ order }} rows between 1 following and unbounded following)
),
with_whole as (
    select *
        {% for name in census.counts %}, l_{{ name }} + r_{{ name }} as p_{{ name }}{% endfor %}
        {% for name in census.words %}, l_{{ name }} | r_{{ name }} as p_{{ name }}{% endfor %}
        {% for name in census.spots %}, least(l_low_{{ name }}, r_low_{{ name }}) as p_low_{{ name }}, greatest(l_high_{{ name }}, r_high_{{ name }}) as p_high_{{ name }}{% endfor %}

    from sides
    where l_n >= {{ need.k }} and r_n >= {{ need.k }}
),
judged as (
    select *
        {% for side in "lrp" %}
        , {% for domain in domains %}{{ width(census, domain, side) }}{{ " + " if not loop.last }}{% endfor %} as {{ side }}_width
        , {{ strain(census, need, side) }} as {{ side }}_strain
        , {{ room(census, need, side) }} as {{ side }}_room
        {% endfor %}
    from with_whole
),
gains as (
    {# An unsound cut has no gain. As a filter here, this would take Spark minutes to plan. #}
    select *, case when l_strain <= 1 and r_strain <= 1 then
        {{ outlook(need, "p", small) }} - {{ outlook(need, "l", small) }} - {{ outlook(need, "r", small) }} end as gain
    from judged
),
costed as (
    select *, -gain * case when p_n <= {{ small }} then 1 else power(
        case dim {% for domain in domains %}when {{ domain.at }} then {{ [domain.values - 1, 64] | min }} {% endfor %}end, -0.6e0 * sign(gain)) end as cost
    from gains
),
{% set best_first = "order by cost nulls last, abs(l_n - r_n), dim, code, tie" %}
{% if most > 1 %}
{# Where cuts may yet be turned down, those to fall back on are on other columns, or near the middle. #}
unlike as (
    select * from (
        select *, row_number() over (partition by class, dim {{ best_first }}) as by_cost,
            row_number() over (partition by class, dim order by cost is null, abs(l_n - r_n), code, tie) as by_balance
        from costed
    ) as both_ways
    where by_cost = 1 or by_balance = 1
),
{% endif %}
ranked as (
    select class, case when cost is not null then row_number() over (partition by class {{ best_first }}) end as choice, dim, code, tie
        {% for side in "lr" %}
        , cast({{ side }}_n as integer) as {{ side }}_n, {{ varying(census, domains, side) }} as {{ side }}_varying
        {% endfor %}
        {% for name in census.words %}, l_{{ name }}{% endfor %}

    from {{ "unlike" if most > 1 else "costed" }}
)
select * from ranked where choice <= {{ most }}
