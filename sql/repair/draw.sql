-- Draw the rows to grant, by Pareto sampling: with u a row's own fixed number between 0 and 1, each
-- stratum takes its grants from the lowest u / (1 - u) / odds. So a row is drawn about as often as its share
-- says, each stratum gets its expected number, and a table that grows keeps nearly all of its earlier grants.
{# In: likelihoods, rows, hashed (the texts that identify a row), rank (its SQL, or none), old (the decision's text),
       place, new, reasons (by id), says_share (the words before a row's share, if that is to be said). Out: the change table. #}
with identified as (
    select row_id, reason_id, stratum, share, odds, {{ old }} as old,
        {% if rank %}
        coalesce({{ rank }}, -1e301) as rank_value,
        {% endif %}
        md5(concat_ws('|'{% for text in hashed %}, coalesce({{ text }}, ''){% endfor %})) as digest
    from {{ likelihoods }} as likelihoods join {{ rows }} as counted using (row_id)
),
distinguished as (
    select *, md5(concat(digest, row_number() over (partition by digest order by row_id))) as own_digest from identified
),
numbered as (
    select *,
        (0.5e0
            {% for digit in range(7) %}
            + {{ 16 ** digit }} * (strpos('0123456789abcdef', substr(own_digest, {{ digit + 1 }}, 1)) - 1)
            {% endfor %}
        ) / {{ 16 ** 7 }} as u
    from distinguished
),
strata as (
    select reason_id, stratum, sum(share) as expected,
        sum(sum(share)) over (partition by reason_id order by stratum rows unbounded preceding) as so_far
    from {{ likelihoods }}
    group by reason_id, stratum
),
-- Rounding the running total keeps each cause's own total right, however small its strata are.
quotas as (
    select reason_id, stratum, floor(so_far + 0.500001e0) - floor(so_far - expected + 0.500001e0) as grants from strata
),
queued as (
    select *, row_number() over (
        partition by reason_id, stratum order by {{ "rank_value desc," if rank }} floor(1e4 * ln(u / (1 - u) / odds)), own_digest
    ) as turn
    from numbered
)
select 1 + reason_id as step, row_id, {{ place }} as place, old, {{ new | literal }} as new,
    case reason_id{% for reason in reasons %} when {{ loop.index0 }} then {{ reason | literal }}{% endfor %} end
        {% if says_share %}
        || {{ says_share | literal }} || cast(cast(floor(100 * share + 0.5e0) as integer) as varchar) || '%'
        {% endif %}
        as reason
from queued join quotas using (reason_id, stratum)
where turn <= grants
