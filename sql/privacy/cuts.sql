-- Find the best cuts of every open class. A cut parts one column's values into a left and a right side.
{# In: open (partition.opened), columns (QuasiColumn: those to cut), counts, bit_columns and bounds (the
       profiles' columns of each kind), by_frequency (the places of the columns held as bits), checks
       (SensitiveCheck), k, small (a class size), within_values, most (cuts for each class).
   Out: class, choice (1 for the best), place, code and last_profile (where the left side ends),
        each side's row_count and varying_bits, and the left side's value_bits_<n>. #}
{% set sides = ("left", "right", "whole") %}
-- What each class holds at each value of each column that still varies in it.
-- A small class may also be cut within a value, so there each profile stays apart.
with by_value as (
    select class, place,
        case place {% for column in columns %}when {{ column.position }} then {{ column.code }} {% endfor %}end as code,
        case when class_size <= {{ small if within_values else 0 }} then profile else 0 end as last_profile
        {% for name in counts %}
        , cast(sum({{ name }}) as double) as {{ name }}
        {% endfor %}
        {% for name in bit_columns %}
        , bit_or({{ name }}) as {{ name }}
        {% endfor %}
        {% for name in bounds %}
        , min({{ name }}) as low_{{ name }}, max({{ name }}) as high_{{ name }}
        {% endfor %}
    from {{ open }} as profiles
    cross join (values {% for column in columns %}({{ column.position }}, {{ 2 ** loop.index0 }}){{ ", " if not loop.last }}{% endfor %}) as places (place, place_bit)
    where varying_bits & place_bit <> 0
    group by 1, 2, 3, 4
),
-- One row for each possible cut, with what lies up to it and what lies after it.
-- Values go in their order, and a few categories from the commonest in the class.
possible_cuts as (
    select class, place, code, last_profile
        {% for side in ("left", "right") %}
        {% for name in counts %}
        , sum({{ name }}) over {{ side }}_side as {{ side }}_{{ name }}
        {% endfor %}
        {% for name in bit_columns %}
        , bit_or({{ name }}) over {{ side }}_side as {{ side }}_{{ name }}
        {% endfor %}
        {% for name in bounds %}
        , min(low_{{ name }}) over {{ side }}_side as {{ side }}_low_{{ name }}
        , max(high_{{ name }}) over {{ side }}_side as {{ side }}_high_{{ name }}
        {% endfor %}
        {% endfor %}
    from by_value
    window
    {% for side, frame in (("left", "unbounded preceding and current row"), ("right", "1 following and unbounded following")) %}
        {{ side }}_side as (
            partition by class, place
            order by {% if by_frequency %}case when last_profile = 0 and place in ({{ by_frequency | literal }}) then -row_count else 0 end, {% endif %}code, last_profile
            rows between {{ frame }}
        ){{ "," if not loop.last }}
    {% endfor %}
),
-- The cuts that leave k rows on each side, with the whole class to compare them to.
large_enough as (
    select *
        {% for name in counts %}
        , left_{{ name }} + right_{{ name }} as whole_{{ name }}
        {% endfor %}
        {% for name in bit_columns %}
        , left_{{ name }} | right_{{ name }} as whole_{{ name }}
        {% endfor %}
        {% for name in bounds %}
        , least(left_low_{{ name }}, right_low_{{ name }}) as whole_low_{{ name }}
        , greatest(left_high_{{ name }}, right_high_{{ name }}) as whole_high_{{ name }}
        {% endfor %}
    from possible_cuts
    where left_row_count >= {{ k }} and right_row_count >= {{ k }}
),
-- How far each side spreads in each column. For l: its rows with any sensitive value, and with the commonest.
described as (
    select *
        {% for side in sides %}
        {% for column in columns %}
        {% if column.bits %}
        , bit_count({{ side }}_{{ column.bits }} & {{ column.mask }}) as {{ side }}_categories_{{ column.position }}
        {% else %}
        , {{ side }}_high_scaled_{{ column.position }} - {{ side }}_low_scaled_{{ column.position }} as {{ side }}_span_{{ column.position }}
        {% endif %}
        {% endfor %}
        {% for check in checks if check.distinct %}
        , 0{% for name in check.filled %} + {{ side }}_{{ name }}{% endfor %} as {{ side }}_filled_{{ check.position }}
        , greatest(0{% for name in check.filled %}, {{ side }}_{{ name }}{% endfor %}) as {{ side }}_commonest_{{ check.position }}
        {% endfor %}
        {% endfor %}
    from large_enough
),
-- Three figures for each side:
--   row_loss: what one row loses if the side is published as it is. For many categories, a bound on that.
--   strain: how much of what l and t allow is used up. Past 1, the side misses them.
--   room: the most classes that the side could still be cut into.
judged as (
    select *
        {% for side in sides %}
        , 0
            {% for column in columns %}
            {% set place = column.position %}
            {% if column.bits %}
            + ({{ side }}_categories_{{ place }} - 1) * {{ column.loss_per_value | literal }}
            {% elif column.nodes %}
            -- The loss of the lowest node that covers the side. The span shows the way until a cut reaches a lower one.
            + 0.1e0 * {{ side }}_span_{{ place }} + case when {{ side }}_span_{{ place }} = 0 then 0
                {% for node in column.nodes %}
                when {{ side }}_low_{{ node }} = {{ side }}_high_{{ node }} then 2 * ({{ side }}_low_{{ node }} - floor({{ side }}_low_{{ node }}))
                {% endfor %}
                else 1 end
            {% elif column.has_numbers %}
            + {{ side }}_span_{{ place }}
            {% else %}
            + least({{ side }}_span_{{ place }}, ({{ side }}_row_count - 1) * {{ column.loss_per_value | literal }})
            {% endif %}
            {% endfor %}
            as {{ side }}_row_loss
        , greatest(0
            {% for check in checks %}
            {% set place = check.position %}
            {% if check.filled_rows %}
            -- l values take at least l rows
            , case when {{ side }}_filled_{{ place }} < {{ check.filled_rows }} then 2 else 0 end
            {% endif %}
            {% if check.distinct %}
            -- distinct l
            , case when 0{% for name in check.filled %} + sign({{ side }}_{{ name }}){% endfor %} < {{ check.distinct }} then 2 else 0 end
            {% endif %}
            {% if check.frequency %}
            -- no value in more than one row of l
            , {{ check.frequency }} * {{ side }}_commonest_{{ place }} / greatest({{ side }}_filled_{{ place }}, 1)
            {% endif %}
            {% if check.entropy %}
            -- entropy l
            , ln({{ check.entropy | float | literal }}) / (1e-12 + ln(greatest({{ side }}_filled_{{ place }}, 1)) - (0
                {% for name in check.filled %}
                + {{ side }}_{{ name }} * ln(greatest({{ side }}_{{ name }}, 1))
                {% endfor %}
            ) / greatest({{ side }}_filled_{{ place }}, 1))
            {% endif %}
            {% if check.recursive %}
            -- recursive l: the commonest value against c times those that rank l-th or later
            , ({{ side }}_commonest_{{ place }} + 1e-9) / (1e-12 + {{ check.c | literal }} * (0
                {% for name in check.filled %}
                + case when 1
                    {% for earlier in check.filled[:loop.index0] %}
                    + cast({{ side }}_{{ earlier }} >= {{ side }}_{{ name }} as integer)
                    {% endfor %}
                    {% for later in check.filled[loop.index:] %}
                    + cast({{ side }}_{{ later }} > {{ side }}_{{ name }} as integer)
                    {% endfor %}
                    >= {{ check.recursive }} then {{ side }}_{{ name }} else 0 end
                {% endfor %}
            ))
            {% endif %}
            {% if check.t %}
            -- t: how far the side's shares are from the table's
            , (0
                {% for names, table_share in check.table_shares %}
                + abs(({% for name in names %}{{ side }}_{{ name }}{{ " + " if not loop.last }}{% endfor %}) / {{ side }}_row_count - {{ table_share | literal }}) / {{ check.distance_divisor }}
                {% endfor %}
                + 1e-12) / {{ check.t | literal }}
            {% endif %}
            {% endfor %}
        ) as {{ side }}_strain
        , greatest(1, least({{ side }}_row_count / {{ k }}e0
            {% for check in checks if check.other_values %}
            , ({{ side }}_filled_{{ check.position }} - {{ side }}_commonest_{{ check.position }}) / {{ check.other_values | literal }}
            {% endfor %}
        )) as {{ side }}_room
        {% endfor %}
    from described
),
-- A cut gains the whole's expected final loss less that of its sides. That is the loss now, but more where
-- l or t is nearly used up. In a small class it is less for each further class that fits in, and in a
-- large one it is more where diversity, and not k, will end the cutting.
{# The powers were chosen by trials on Adult, and lowered the loss on four other tables too.
   A cut that misses l or t has no gain. As a filter here, that would take Spark minutes to plan. #}
gains as (
    select *, case when left_strain <= 1 and right_strain <= 1 then
        {% for side in ("whole", "left", "right") %}
        {{ "- " if not loop.first }}{{ side }}_row_count * {{ side }}_row_loss
            * case when whole_row_count <= {{ small }} then power(floor({{ side }}_room), -0.3e0) else power({{ side }}_row_count / {{ side }}_room, 0.6e0) end
            * (1 + {{ side }}_strain * {{ side }}_strain * (1 - 1 / floor({{ side }}_room)))
        {% endfor %}
        end as gain
    from judged
),
-- In a large class, columns of few values go first. Cutting them takes few steps, and a class that is
-- left with two of their values loses much.
costs as (
    select *, abs(left_row_count - right_row_count) as imbalance,
        -gain * case when whole_row_count <= {{ small }} then 1 else power(
            case place {% for column in columns %}when {{ column.position }} then {{ [column.value_count - 1, 64] | min }} {% endfor %}end,
            -0.6e0 * sign(gain)
        ) end as cost
    from gains
),
{% if most > 1 %}
-- These cuts may yet be turned down. Those to fall back on are on other columns, or near the middle.
shortlist as (
    select * from (
        select *, row_number() over (partition by class, place order by cost nulls last, imbalance, code, last_profile) as by_cost,
            row_number() over (partition by class, place order by cost is null, imbalance, code, last_profile) as by_balance
        from costs
    ) as ranked_both_ways
    where by_cost = 1 or by_balance = 1
),
{% endif %}
-- Each side's varying_bits has one bit for each column in which it still has several values.
ranked as (
    select class, place, code, last_profile,
        case when cost is not null then row_number() over (partition by class order by cost nulls last, imbalance, place, code, last_profile) end as choice
        {% for side in ("left", "right") %}
        , cast({{ side }}_row_count as integer) as {{ side }}_row_count
        , cast(0 as bigint)
            {% for column in columns %}
            + case when {% if column.bits %}{{ side }}_categories_{{ column.position }} > 1{% else %}{{ side }}_span_{{ column.position }} > 0{% endif %} then {{ 2 ** loop.index0 }} else 0 end
            {% endfor %}
            as {{ side }}_varying_bits
        {% endfor %}
        {% for name in bit_columns %}
        , left_{{ name }}
        {% endfor %}
    from {{ "shortlist" if most > 1 else "costs" }}
)
select * from ranked where choice <= {{ most }}
