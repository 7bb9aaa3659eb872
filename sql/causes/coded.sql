-- The table that the model is fitted on: the profiles that it can tell apart, each with its codes.
{# In: profiles, blocks, masks (the item bits of the model's columns), by_row (whether to keep row_id),
       counts, keys (how many columns come before those), least_squares.
   Out: group_bits, the item bits, each block's code and number, n, c, trials, events. With least squares, events is
        the sum of the scores, beside their squares and cubes, the amounts, and the row_weight of a row in trials. #}
{% from "macros/counts.sql" import first, totals %}
{% from "macros/item_bits.sql" import masked %}
{% from "macros/model.sql" import in_trials, score_sums %}
with coded as (
    select group_bits, {{ masked(masks) }}{{ ", row_id" if by_row }}
        {% for block in blocks %}
        , cast({{ block.code }} as integer) as code_{{ block.id }}
        {% if block.number %}
        , {{ block.number }} as number_{{ block.id }}
        {% endif %}
        {% endfor %}
        {{ totals(counts) }}
        {% if least_squares %}
        , {{ score_sums("wn" if "wn" in counts else "n") }}
        {% endif %}
    from {{ profiles }} as profiles
    group by {{ first(keys) }}
)
{% if "wn" in counts %}
-- Survey weights add no evidence: they are scaled to add up to Kish's effective sample.
select coded.*, wn * per_weight as trials,
    {% if least_squares %}
    {{ in_trials("per_weight") }}, ww / greatest(wn, 1) * per_weight as row_weight
    {% else %}
    wc * per_weight as events
    {% endif %}
from coded cross join (select cast(sum(wn) as double) / sum(ww) as per_weight from coded) as kish
{% elif least_squares %}
select *, cast(n as double) as trials, {{ in_trials(1) }}, 1e0 as row_weight from coded
{% else %}
select *, cast(n as double) as trials, cast(c as double) as events from coded
{% endif %}
