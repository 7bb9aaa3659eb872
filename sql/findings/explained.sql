{# Direct findings that a legitimate requirement D explains: nearly all of the group's rows in the
   context meet D, those who meet D fare nearly as badly, and D is not itself redlining.
   In: findings, rules, terms. Out: the findings, with e (the words of the context with the best D
   that the group meets, or null), explained, and counted set anew. #}
{% from "macros/words.sql" import renamed, same, subset, words %}
{% set layout, p = terms.layout, terms.settings.p %}
{% set w = "w" if terms.roles.survey_scale else "" %}
{% set exact = "cast(%s as decimal(38, 0))" %}
with requirements as (
    select f.group_id, {{ words(layout, "f.w") }}, {{ renamed(layout, "x.w", "e") }},
        cast(x.context_{{ w }}c as double) / x.context_{{ w }}n as adverse_rate,
        {{ exact % ("x.context_%sc" % w) }} * f.group_rate_n * {{ p.denominator }}
            >= {{ exact % "f.group_rate_c" }} * x.context_{{ w }}n * {{ p.numerator }} as explains
    from {{ findings }} as f
    join {{ rules }} as x on x.group_id = f.group_id and x.size > f.size and {{ subset(layout, "f.w", "x.w") }}
        {% for mask in layout.length_masks %}
        and (x.w{{ loop.index0 }} & {{ mask }}) = (f.w{{ loop.index0 }} & {{ mask }})
        {% endfor %}
    where f.kind = 'direct'
        and {{ exact % ("x.group_%sn" % w) }} * {{ p.denominator }} >= {{ exact % "f.group_rate_n" }} * {{ p.numerator }}
        and not exists (
            select 1 from {{ findings }} as redlining
            where redlining.kind = 'indirect' and redlining.counted and {{ same(layout, "redlining.x", "x.w") }}
        )
),
best as (
    select *, row_number() over (
        partition by group_id, {{ words(layout) }} order by explains desc, adverse_rate desc, {{ words(layout, "e") }}
    ) as standing
    from requirements
)
select {% for column in columns if column != "counted" %}f.{{ column }}, {% endfor %}
    {{ words(layout, "e") }},
    f.counted and coalesce(explains, false) as explained,
    f.counted and not coalesce(explains, false) as counted
from {{ findings }} as f
left join best on f.kind = 'direct' and standing = 1 and best.group_id = f.group_id and {{ same(layout, "best.w", "f.w") }}
