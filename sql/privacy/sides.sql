{# Macros that judge one side of a cut. Its columns start with `side`, which is l or r, or p for both together. #}

{% macro bits(census, domain, side) -%}
    {%- set word, first = census.bits[domain.at] -%}
    ({{ side }}_w{{ word }} & {{ (2 ** domain.values - 1) * 2 ** first }})
{%- endmacro %}

{# The loss of one cell: exact for numbers, few categories and hierarchies, and else a bound. #}
{% macro width(census, domain, side) -%}
    {%- set span = "(%s_high_x%d - %s_low_x%d)" % (side, domain.at, side, domain.at) -%}
    {%- set step = (1 / [domain.values - 1, 1] | max) | literal -%}
    {%- if domain.as_bits -%}
        (bit_count({{ bits(census, domain, side) }}) - 1) * {{ step }}
    {%- elif domain.levels -%}
        {# The span shows the way where no cut reaches a lower node yet. #}
        0.1e0 * {{ span }} + case when {{ span }} = 0 then 0
        {%- for level in range(1, domain.levels + 1) %}
        {%- set low = "%s_low_x%d_%d" % (side, domain.at, level) %}
            when {{ low }} = {{ side }}_high_x{{ domain.at }}_{{ level }} then 2 * ({{ low }} - floor({{ low }}))
        {%- endfor %} else 1 end
    {%- elif domain.numbers -%}
        {{ span }}
    {%- else -%}
        least({{ span }}, ({{ side }}_n - 1) * {{ step }})
    {%- endif -%}
{%- endmacro %}

{# One bit for each of the columns that still has several values. #}
{% macro varying(census, domains, side) -%}
    cast(0 as bigint)
    {%- for domain in domains %}
    + case when {% if domain.as_bits %}bit_count({{ bits(census, domain, side) }}) > 1{% else %}{{ side }}_low_x{{ domain.at }} < {{ side }}_high_x{{ domain.at }}{% endif %} then {{ 2 ** loop.index0 }} else 0 end
    {%- endfor -%}
{%- endmacro %}

{% macro _filled(lanes, side) -%}
    {%- for name in lanes.names[1 if lanes.domain.has_empty else 0:] %}{{ side }}_{{ name }} {% else %}0{% endfor -%}
{%- endmacro %}

{% macro _distance(lanes, side) -%}
    {%- set total = lanes.totals | sum -%}
    {%- set counts = [] -%}
    (0
    {%- for name in lanes.names -%}
        {%- set _ = counts.append(side ~ "_" ~ name) -%}
        {%- if not lanes.ranged %}
        + abs({{ counts[-1] }} / {{ side }}_n - {{ (lanes.totals[loop.index0] / total) | literal }}) / 2
        {%- elif not loop.last %}
        + abs(({{ counts | join(" + ") }}) / {{ side }}_n - {{ (lanes.totals[:loop.index] | sum / total) | literal }}) / {{ loop.length - (0 if lanes.merged else 1) }}
        {%- endif -%}
    {%- endfor -%})
{%- endmacro %}

{# How much of its allowance the side has used: past 1, it misses the requirement.
   Lanes that hold several values show less diversity than there is, so little is asked of them,
   and tried.sql decides. #}
{% macro strain(census, need, side) -%}
    greatest(0
    {%- for lanes in census.lanes -%}
        {%- set counts = _filled(lanes, side).split() -%}
        {%- set filled = "(%s)" % counts | join(" + ") -%}
        {%- set top = "greatest(0, %s)" % counts | join(", ") -%}
        {%- set most = need.values if not lanes.merged else 1 if lanes.ranged else 3 -%}
        {%- if need.values and lanes.merged %},
        case when {{ filled }} < {{ need.values }} then 2 else 0 end
        {%- endif -%}
        {%- if need.values %},
        case when 0{% for n in counts %} + sign({{ n }}){% endfor %} < {{ [need.values, most] | min }} then 2 else 0 end
        {%- endif -%}
        {%- if need.frequency > 1 %},
        {{ [need.frequency, most] | min }} * {{ top }} / greatest({{ filled }}, 1)
        {%- endif -%}
        {%- if need.entropy > 1 %},
        ln({{ [need.entropy, most] | min * 1.0 | float }}e0) / (1e-12 + ln(greatest({{ filled }}, 1))
            - (0{% for n in counts %} + {{ n }} * ln(greatest({{ n }}, 1)){% endfor %}) / greatest({{ filled }}, 1))
        {%- endif -%}
        {%- if need.recursive %},
        {# The values from the l-th commonest on are those with l - 1 others ahead of them. #}
        ({{ top }} + 1e-9) / (1e-12 + {{ need.c | literal }} * (0
            {%- for n in counts %}{% set own = loop.index %}
            + case when 1{% for other in counts if other != n %} + cast({{ other }} {{ ">=" if loop.index < own else ">" }} {{ n }} as integer){% endfor %} >= {{ [need.recursive, most] | min }} then {{ n }} else 0 end
            {%- endfor %}))
        {%- endif -%}
        {%- if need.t %},
        ({{ _distance(lanes, side) }} + 1e-12) / {{ need.t | literal }}
        {%- endif -%}
    {%- endfor -%})
{%- endmacro %}

{# The most classes that the side could still be cut into. #}
{% macro room(census, need, side) -%}
    greatest(1, least({{ side }}_n / {{ [need.k, 1] | max }}e0
    {%- for lanes in census.lanes if need.values > 1 and not (lanes.merged and lanes.ranged) -%}
        {%- set counts = _filled(lanes, side).split() %},
        ({{ counts | join(" + ") }} - greatest(0, {{ counts | join(", ") }})) / {{ (need.values - 1.0) | literal }}
    {%- endfor -%}))
{%- endmacro %}

{# In proportion to the loss that the side can be expected to end with. That is its loss now, but
   more where it has nearly used up l or t. In a small class it is less for each further class that
   fits in, and in a large one it is more where diversity, and not k, will end the cutting.
   The powers were chosen by trials on Adult, and lowered the loss on four other tables too. #}
{% macro outlook(need, side, small) -%}
    {{ side }}_n * {{ side }}_width
    * case when p_n <= {{ small }} then power(floor({{ side }}_room), -0.3e0) else power({{ side }}_n / {{ side }}_room, 0.6e0) end
    * (1 + {{ side }}_strain * {{ side }}_strain * (1 - 1 / floor({{ side }}_room)))
{%- endmacro %}
