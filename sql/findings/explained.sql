-- Direct findings that a legitimate requirement explains: nearly all of the group's rows in the
-- context meet it, those who meet it fare nearly as badly, and it is not itself redlining.
{# In: findings, columns (theirs), rules, words, length_masks, share and per (how nearly, as a fraction).
   Out: the findings, with explanation (the context with the best requirement that the group meets,
        or null), explained, and counted set anew. #}
{% from "macros/item_bits.sql" import bits, renamed, same, subset %}
with requirements as (
    select finding.group_id, {{ bits(words, "finding.context") }}, {{ renamed(words, "narrower.context", "explanation") }},
        cast(narrower.context_wc as double) / narrower.context_wn as adverse_rate,
        cast(narrower.context_wc as decimal(38, 0)) * finding.group_rate_n * {{ per }}
            >= cast(finding.group_rate_c as decimal(38, 0)) * narrower.context_wn * {{ share }} as explains
    from {{ findings }} as finding
    join {{ rules }} as narrower
        on narrower.group_id = finding.group_id and narrower.size > finding.size
        and {{ subset(words, "finding.context", "narrower.context") }}
        -- It adds nothing but legitimate columns, which do not count towards the length.
        {% for mask in length_masks %}
        and (narrower.context_{{ loop.index0 }} & {{ mask }}) = (finding.context_{{ loop.index0 }} & {{ mask }})
        {% endfor %}
    where finding.kind = 'direct'
        and cast(narrower.group_wn as decimal(38, 0)) * {{ per }} >= cast(finding.group_rate_n as decimal(38, 0)) * {{ share }}
        and not exists (
            select 1 from {{ findings }} as redlining
            where redlining.kind = 'indirect' and redlining.counted and {{ same(words, "redlining.premise", "narrower.context") }}
        )
),
best as (
    select *, row_number() over (
        partition by group_id, {{ bits(words, "context") }} order by explains desc, adverse_rate desc, {{ bits(words, "explanation") }}
    ) as standing
    from requirements
)
select {% for column in columns if column != "counted" %}finding.{{ column }}, {% endfor %}

    {{ bits(words, "explanation") }},
    finding.counted and coalesce(explains, false) as explained,
    finding.counted and not coalesce(explains, false) as counted
from {{ findings }} as finding
left join best on finding.kind = 'direct' and standing = 1 and best.group_id = finding.group_id
    and {{ same(words, "best.context", "finding.context") }}
