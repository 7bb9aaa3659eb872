{# Number the values of some columns. A few categories go from the commonest; anything else goes
   in order, with words before numbers.
   In: read_values, dates and sensitive (the places of such columns), bits.
   A marker is the empty value in a sensitive column, and elsewhere a word, which is in no range.
   Out: one row per spelling: place, spelling, stored (a typed number), leads (true for one spelling of each value), number,
        folded, shown, code, rarity (0 for the commonest), n (rows with the value), and
        spot (where it lies in the column, from 0 to 1; words among numbers lie below 0). #}
{% from "privacy/cells.sql" import days, written %}
with spelled as (
    select place, coalesce(raw, '') as spelling, stored,
        case when not marked then number end as number,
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
        sum(n) as spelled_n
    from {{ read_values }}
    group by 1, 2, 3, 4, 5
),
valued as (
    select *,
        sum(spelled_n) over (partition by place, number, folded) as n,
        row_number() over (partition by place, number, folded order by spelled_n desc, spelling, stored) = 1 as leads,
        {% if dates %}case when place in ({{ dates | literal }}) then {{ days("number") }} else number end{% else %}number{% endif %} as amount
    from spelled
),
ranked as (
    select *,
        dense_rank() over (partition by place order by number nulls first, folded) - 1 as in_order,
        dense_rank() over (partition by place order by n desc, number nulls first, folded) - 1 as rarity,
        sum(case when leads and number is null then 1 else 0 end) over (partition by place) as words,
        min(amount) over (partition by place) as lowest,
        max(amount) over (partition by place) as highest
    from valued
)
select place, spelling, stored, leads, number, folded,
    case when stored is not null then coalesce(folded, '') when folded <> '' then trim(spelling, {{ " \t\r\n" | literal }}) else '' end as shown,
    cast(case when lowest is null and words <= {{ bits }} then rarity else in_order end as integer) as code,
    rarity,
    cast(n as bigint) as n,
    case
        when lowest is null then cast(in_order as double) / greatest(words - 1, 1)
        when number is null then 0.25e0 * (in_order - words) / words
        when highest > lowest then (amount - lowest) / (highest - lowest)
        else 0
    end as spot
from ranked
