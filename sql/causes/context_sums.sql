-- Where does a group fare worse than the model expects? The best guesses among contexts of up to two items.
{# In: table (coded.sql), blocks, lookups, pairs (of blocks that have items, each with itself too), longest,
       items (block, code, item: numbered through the blocks, where 0 is everyone), members,
       least_squares, dispersion (the variance of its residuals).
   Out: group_id, first_item, second_item, size, the group's rows and adverse rows there, and for
        the group and for its control rows the sums of residual, weight and skew.
        With least squares, the squared residuals take the place of the skew. #}
{% from "macros/model.sql" import predicted, squared_residuals %}
{% set shape = "squares" if least_squares else "skew" %}
with {{ predicted(table, blocks, lookups, least_squares) }},
fitted as materialized (
    select group_bits, n, c,
        {% for block in blocks if block.stored %}
        code_{{ block.id }},
        {% endfor %}
        events - trials * chance as residual,
        {% if least_squares %}
        trials as weight,
        {{ squared_residuals() }} as squares
        {% else %}
        trials * chance * (1 - chance) as weight,
        trials * chance * (1 - chance) * (1 - 2 * chance) as skew
        {% endif %}
    from predicted
),
by_codes as (
    {% for left, right in pairs %}
    select {{ left }} as left_block, {{ right }} as right_block, code_{{ left }} as left_code, code_{{ right }} as right_code, group_bits,
        cast(sum(n) as bigint) as n, cast(sum(c) as bigint) as c, sum(residual) as residual, sum(weight) as weight, sum({{ shape }}) as {{ shape }}
    from fitted
    group by code_{{ left }}, {% if right != left %}code_{{ right }}, {% endif %}group_bits
    {{ "union all" if not loop.last }}
    {% endfor %}
),
by_context as materialized (
    select first.item as first_item, second.item as second_item, group_bits,
        cast(sum(n) as bigint) as n, cast(sum(c) as bigint) as c, sum(residual) as residual, sum(weight) as weight, sum({{ shape }}) as {{ shape }}
    from by_codes
    join {{ items }} as first on first.block = left_block and first.code = left_code
    join {{ items }} as second on second.block = right_block and second.code = right_code
    where (first.item < second.item or second.item = 0 and first.item = 0 or left_block < right_block)
        and sign(first.item) + sign(second.item) <= {{ longest }}
    group by first.item, second.item, group_bits
),
unbarred as (
    select first_item, second_item, barring, sum(n) as n, sum(residual) as residual, sum(weight) as weight, sum({{ shape }}) as {{ shape }}
    from by_context
    join (select distinct barring from {{ members }}) as barrings on (group_bits & barring) = 0
    group by first_item, second_item, barring
),
in_group as (
    select first_item, second_item, group_id, barring, support,
        cast(sum(n) as bigint) as n, cast(sum(c) as bigint) as c, sum(residual) as residual, sum(weight) as weight, sum({{ shape }}) as {{ shape }},
        {% for name in ("n", "residual", "weight", shape) %}
        sum(case when (group_bits & barring) = 0 then {{ name }} else 0 end) as unbarred_{{ name }}{{ "," if not loop.last }}
        {% endfor %}
    from by_context join {{ members }} as members using (group_bits)
    group by first_item, second_item, group_id, barring, support
),
sides as (
    select group_id, first_item, second_item, cast(sign(first_item) + sign(second_item) as integer) as size, in_group.n, in_group.c,
        {% for name in ("residual", "weight", shape) %}
        in_group.{{ name }} as group_{{ name }}, unbarred.{{ name }} - unbarred_{{ name }} as control_{{ name }}{{ "," if not loop.last }}
        {% endfor %}
    from in_group join unbarred using (first_item, second_item, barring)
    where unbarred.n > unbarred_n
        and ({{ "in_group.c" if support_is_adverse else "in_group.n" }} >= support{{ " or first_item + second_item = 0" if not support_is_adverse }})
        and in_group.c >= {{ least_rate | literal }} * in_group.n
),
{% if least_squares %}
-- How many times the variance of the gap is that at a spread of 1: by the model's residuals, or by wider ones here.
widened as (
    select *,
        greatest(
            {{ dispersion | literal }},
            ((group_squares - group_residual * group_residual / group_weight) * control_weight / group_weight
                + (control_squares - control_residual * control_residual / control_weight) * group_weight / control_weight)
                / (group_weight + control_weight)
        ) as dispersion
    from sides
    where group_weight > 0 and control_weight > 0
),
{% endif %}
-- The score of the group against its control rows, as if the rest of the model were known exactly.
scores as (
    select *,
        (group_residual * control_weight - control_residual * group_weight)
            / sqrt(greatest(group_weight * control_weight * (group_weight + control_weight){{ " * dispersion" if least_squares }}, 1e-30)) as z
    from {{ "widened" if least_squares else "sides" }}
),
ranked as (
    select *, row_number() over (partition by size order by floor(1e5 * z) desc, group_id, first_item, second_item) as standing
    from scores
    where z > 0
)
select * from ranked where standing <= {{ most }}
