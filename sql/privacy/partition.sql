{# Picture all rows in a line, class by class. A class is numbered by the row at which it starts, and
   its `step` says when the cut at that row was made. "Members" are rows of profile, class, step. #}
{% from "macros/partition.sql" import goes_left %}
-- name: uncut
-- Put every profile in one class.
{# In: profiles. Out: members. #}
select profile, 0 as class, 0 as step from {{ profiles }}

-- name: opened
-- Start every profile in its class, with all columns open to a cut.
{# In: profiles, members, column_count, k.
   Out: the profiles' columns, class, step, class_size, varying_bits (0 for a class too small to cut). #}
with placed as (
    select profiles.*, class, step from {{ profiles }} as profiles join {{ members }} as members using (profile)
),
sizes as (
    select class, cast(sum(row_count) as integer) as class_size from placed group by class
)
select placed.*, class_size,
    cast(case when class_size >= {{ 2 * k }} then {{ 2 ** column_count - 1 }} else 0 end as bigint) as varying_bits
from placed
join sizes using (class)

-- name: tried
-- Count the sensitive values on each side of each proposed cut.
{# In: open, cuts, columns, profiles, combinations, quasi_codes, sensitive_codes.
   Out: class (one number for the class, the choice and the side), the sensitive codes, row_count. #}
with sides as (
    select profile, cast(cut.class as bigint) * 256 + 2 * choice + case when {{ goes_left(columns) }} then 0 else 1 end as class
    from {{ open }} as profiles
    join {{ cuts }} as cut on cut.class = profiles.class
),
sensitive_values as (
    select profile, {{ sensitive_codes | join(", ") }}, combination.row_count
    from {{ combinations }} as combination
    left join {{ profiles }} as profiles using ({{ quasi_codes | join(", ") }})
)
select class, {{ sensitive_codes | join(", ") }}, cast(sum(row_count) as bigint) as row_count
from sides join sensitive_values using (profile)
group by class, {{ sensitive_codes | join(", ") }}

-- name: confirmed
-- Keep each class's best cut whose sides both meet l and t.
{# In: cuts, failing (the sides from `tried` that miss them). Out: as cuts.sql. #}
with sound as (
    select * from {{ cuts }} as cut
    where not exists (select 1 from {{ failing }} as side where side.class >> 1 = cast(cut.class as bigint) * 128 + choice)
)
select sound.*
from sound
join (select class, min(choice) as choice from sound group by class) as best using (class, choice)

-- name: closed
-- Set aside the classes that have no cut, which are final.
{# In: open, cuts. Out: members. #}
select profile, class, step
from {{ open }} as profiles
where not exists (select 1 from {{ cuts }} as cut where cut.class = profiles.class)

-- name: advanced
-- Move each profile of a class that was cut to its side of the cut.
{# In: open, cuts, columns, carried (the profiles' columns that later cuts need), k, step. Out: as `opened`. #}
with sides as (
    select profiles.*, left_row_count, right_row_count, left_varying_bits, right_varying_bits,
        {{ goes_left(columns) }} as is_left
    from {{ open }} as profiles
    join {{ cuts }} as cut on cut.class = profiles.class
)
select profile, {% for column in columns %}{{ column.code }}, {% endfor %}{{ carried | join(", ") }},
    case when is_left then class else class + left_row_count end as class,
    case when is_left then step else {{ step }} end as step,
    case when is_left then left_row_count else right_row_count end as class_size,
    case
        when is_left and left_row_count >= {{ 2 * k }} then left_varying_bits
        when not is_left and right_row_count >= {{ 2 * k }} then right_varying_bits
        else 0
    end as varying_bits
from sides
