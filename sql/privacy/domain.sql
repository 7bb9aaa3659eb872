-- Number the values of some columns, so that later steps work on small integers.
{# In: read_values, dates and sensitive (the places of such columns), few (categories).
   Out: one row per spelling: place, spelling, stored (a typed number), is_main_spelling, number,
        folded, shown, code, rarity (0 for the commonest value), row_count (of the value), scaled. #}
{% from "macros/domains.sql" import written %}
with spellings as (
    select place, coalesce(raw, '') as spelling, stored,
        case when not marked then number end as number,
        -- A marker is the empty value in a sensitive column. Elsewhere it is a word, which is in no range.
        case
            when not marked then folded
            {% if sensitive %}
            when place in ({{ sensitive | literal }}) then ''
            {% endif %}
            when number is null then folded
            {% if dates %}
            when place in ({{ dates | literal }}) then {{ written("number", true) }}
            {% endif %}
            else {{ written("number", false) }}
        end as folded,
        sum(n) as spelling_rows
    from {{ read_values }}
    group by 1, 2, 3, 4, 5
),
{% if dates %}
-- A date is the number YYYYMMDD. Here the year starts in March, so that leap days come last.
calendar as (
    select *,
        floor(number / 10000) - case when calendar_month < 3 then 1 else 0 end as march_year,
        calendar_month + case when calendar_month < 3 then 9 else -3 end as months_since_march
    from (select *, floor(number / 100) - 100 * floor(number / 10000) as calendar_month from spellings) as months
),
{% endif %}
counted as (
    select *,
        sum(spelling_rows) over (partition by place, number, folded) as row_count,
        row_number() over (partition by place, number, folded order by spelling_rows desc, spelling, stored) = 1 as is_main_spelling,
    {% if dates %}
        -- Dates are as far apart as their days.
        case when place in ({{ dates | literal }}) then
            365 * march_year + floor(march_year / 4) - floor(march_year / 100) + floor(march_year / 400)
            + floor((153 * months_since_march + 2) / 5) + number - 100 * floor(number / 100)
        else number end as amount
    from calendar
    {% else %}
        number as amount
    from spellings
    {% endif %}
),
ranked as (
    select *,
        dense_rank() over (partition by place order by number nulls first, folded) - 1 as in_order,
        dense_rank() over (partition by place order by row_count desc, number nulls first, folded) - 1 as rarity,
        sum(case when is_main_spelling and number is null then 1 else 0 end) over (partition by place) as word_count,
        min(amount) over (partition by place) as lowest,
        max(amount) over (partition by place) as highest
    from counted
)
select place, spelling, stored, is_main_spelling, number, folded,
    case when stored is not null then coalesce(folded, '') when folded <> '' then trim(spelling, {{ " \t\r\n" | literal }}) else '' end as shown,
    -- A few categories are numbered from the commonest. Anything else goes in order, words before numbers.
    cast(case when lowest is null and word_count <= {{ few }} then rarity else in_order end as integer) as code,
    rarity,
    cast(row_count as bigint) as row_count,
    -- Where the value lies in its column, from 0 to 1. Words among numbers lie below 0.
    case
        when lowest is null then cast(in_order as double) / greatest(word_count - 1, 1)
        when number is null then 0.25e0 * (in_order - word_count) / word_count
        when highest > lowest then (amount - lowest) / (highest - lowest)
        else 0
    end as scaled
from ranked
