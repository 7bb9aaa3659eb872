-- What each column looks like, from which its reading is chosen.
{# In: values, date_patterns (by format), unclear_month (a pattern), and the expressions that read
       a number: plain_number from `raw`, point_number and comma_number from `digits`.
   Out: one row per column. as_<format> counts the distinct values that the format can read. #}
{% from "macros/text.sql" import finite, plain %}
with spelled as (
    select place, raw, stored, sum(records) as records, sum(n) as n, sum(c) as c,
        coalesce(stored, {{ plain_number }}) as parsed,
        {{ plain("raw") }} as untypeset
    from {{ values }}
    group by place, raw, stored
),
screened as (
    select *,
        {{ finite("parsed") }} as plain,
        stored is null and trim(coalesce(untypeset, '')) = '' as blank,
        -- Only text that could be a formatted number or a date is worth trying more patterns on.
        case when regexp_matches(untypeset, '^(?:[A-Za-z]{3,9}[-/., ]|[^0-9A-Za-z]*)[^0-9A-Za-z]*[0-9]+(?:[^0-9A-Za-z]|$|[eE][-+])')
            then untypeset end as digits
    from spelled
),
tried as (
    select *,
        case when plain is null then blank or regexp_matches(lower(trim(untypeset)), {{ MISSING | literal }}) else false end as missing,
        coalesce(plain, {{ point_number }}) as point,
        coalesce(stored, {{ comma_number }}) as comma
    from screened
)
select place,
    cast(sum(records) as bigint) as records,
    cast(sum(n) as bigint) as n,
    cast(sum(c) as bigint) as c,
    count(*) filter (where not blank) as spellings,
    count(*) filter (where not missing) as known,
    -- The rows of the commonest spelling.
    cast(coalesce(max(n) filter (where not blank), 0) as bigint) as top,
    cast(coalesce(sum(n) filter (where missing), 0) as bigint) as missing_n,
    cast(coalesce(sum(c) filter (where missing), 0) as bigint) as missing_c,
    cast(coalesce(sum(n) filter (where blank), 0) as bigint) as blank_n,
    cast(coalesce(sum(c) filter (where blank), 0) as bigint) as blank_c,
    -- The rows whose decision is not the usual one for their value.
    cast(sum(least(c, n - c)) as bigint) as mispredicted,
    count(plain) as as_plain,
    count(point) as as_point,
    count(comma) as as_comma,
    {% for order, pattern in date_patterns.items() %}
    count(*) filter (where case when plain is null then regexp_matches(digits, {{ pattern | literal }}) end) as as_{{ order }},
    {% endfor %}
    count(*) filter (where case when plain is null then regexp_matches(digits, {{ date_patterns.my | literal }}) and not regexp_matches(digits, {{ unclear_month | literal }}) end) as clear_months,
    -- A value such as 1,234, which the two decimal marks read differently.
    min(raw) filter (where point <> comma) as either_number,
    min(digits) filter (where plain is null) as example,
    count(*) filter (where plain is not null and regexp_matches(raw, '^\s*0[0-9]+\s*$')) as leading_zeros,
    count(*) filter (where point <> floor(point)) as fractions,
    {% for unit in (5, 10, 50) %}
    count(*) filter (where point = {{ unit }} * floor(point / {{ unit }})) as multiples_of_{{ unit }},
    {% endfor %}
    count(*) filter (where point between 1000 and 9999) as four_digits,
    min(point) as lowest,
    max(point) as highest,
    max(abs(point)) as largest
from tried
group by place
