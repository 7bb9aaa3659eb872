{% from "macros/domains.sql" import join_codes %}
-- name: binned
-- Sample the rows in coarse bins, by a digest of those bins so that the rows' order cannot matter.
{# In: rows, domains, bins, share (of the rows to keep). Out: bin_<position>, row_count. #}
with coarse as (
    select
        {% for domain in domains %}
        {% if domain.numbers or domain.levels %}
        cast(floor(domain_{{ domain.position }}.code * {{ [bins / domain.value_count, 1.0] | min | float | literal }}) as integer) as bin_{{ domain.position }},
        {% else %}
        cast(least(domain_{{ domain.position }}.rarity, {{ bins - 1 }}) as integer) as bin_{{ domain.position }},
        {% endif %}
        {% endfor %}
        count(*) as row_count
    from {{ rows }} as source
    {% for domain in domains %}
    {{ join_codes(domain) }}
    {% endfor %}
    group by {{ range(1, domains | length + 1) | join(", ") }}
),
digested as (
    select *, md5(concat_ws(':'{% for domain in domains %}, bin_{{ domain.position }}{% endfor %})) as digest from coarse
)
-- The digest's first byte draws the sample. A rare combination that is drawn stands for several, so
-- that every count keeps its expected value.
select {% for domain in domains %}bin_{{ domain.position }}, {% endfor %}greatest(row_count, {{ (1 / share) | float | literal }}) as row_count
from digested
where row_count * {{ share | float | literal }} * 256
    > 16 * strpos('123456789abcdef', substr(digest, 1, 1)) + strpos('123456789abcdef', substr(digest, 2, 1))

-- name: contingency
-- Measure how closely each pair of columns is related, as their mean-square contingency from 0 to 1.
{# In: binned, places. Out: first_place, second_place, contingency. #}
with places (place) as (
    values {% for place in places %}({{ place }}){{ ", " if not loop.last }}{% endfor %}

),
pairs as (
    select first_column.place as first_place, second_column.place as second_place
        {% for side in ("first", "second") %}
        , case {{ side }}_column.place {% for place in places %}when {{ place }} then bin_{{ place }} {% endfor %}end as {{ side }}_bin
        {% endfor %}
        , sum(row_count) as pair_rows
    from {{ binned }} as binned
    cross join (places as first_column join places as second_column on first_column.place < second_column.place)
    group by 1, 2, 3, 4
),
margins as (
    select *,
        sum(pair_rows) over (partition by first_place, second_place, first_bin) as first_bin_rows,
        sum(pair_rows) over (partition by first_place, second_place, second_bin) as second_bin_rows
    from pairs
)
select first_place, second_place,
    (sum(pair_rows * pair_rows / first_bin_rows / second_bin_rows) - 1)
        / greatest(least(count(distinct first_bin), count(distinct second_bin)) - 1, 1) as contingency
from margins
group by first_place, second_place
