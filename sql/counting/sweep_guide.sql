{# A guide for sweeping other rows over known contexts. Once a row has a context's first items, it
   need only keep the items of the contexts that start that way, and so folds with many more rows.
   In: contexts (the words), layout, steps. Out: the words of each start, and r0, r1, ...: what it can reach. #}
{% from "macros/words.sql" import first, words %}
with steps as (
    {% for step in steps %}
    select {% for word in layout.words %}cast({{ step.column[word] }} as bigint) as here{{ word }}, cast({{ step.decided[word] }} as bigint) as upto{{ word }}{{ ", " if not loop.last }}{% endfor %}

    {{ "union all" if not loop.last }}
    {% endfor %}
)
select {% for word in layout.words %}w{{ word }} & upto{{ word }} as w{{ word }}, {% endfor %}
    {% for word in layout.words %}bit_or(w{{ word }}) as r{{ word }}{{ ", " if not loop.last }}{% endfor %}

from (select distinct {{ words(layout) }} from {{ contexts }}) as contexts
join steps on ({% for word in layout.words %}(w{{ word }} & here{{ word }}){{ " | " if not loop.last }}{% endfor %}) <> 0
group by {{ first(layout.words | length) }}
