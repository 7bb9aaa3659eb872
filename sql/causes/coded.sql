-- The table that the model is fitted on: each profile with its codes.
{# In: profiles, blocks, carried (columns to keep), survey (whether there are survey weights).
   Out: those columns, group_bits, n, c, trials, events, and each block's code and number. #}
select group_bits, n, c,
    {% for column in carried %}
    {{ column }},
    {% endfor %}
    {% for block in blocks %}
    cast({{ block.code }} as integer) as code_{{ block.id }},
    {% if block.number %}
    {{ block.number }} as number_{{ block.id }},
    {% endif %}
    {% endfor %}
    {% if survey %}
    -- Survey weights add no evidence: they are scaled to add up to Kish's effective sample.
    wn * per_weight as trials,
    wc * per_weight as events
from {{ profiles }} as profiles
cross join (select cast(sum(wn) as double) / sum(ww) as per_weight from {{ profiles }}) as kish
    {% else %}
    cast(n as double) as trials,
    cast(c as double) as events
from {{ profiles }} as profiles
    {% endif %}
