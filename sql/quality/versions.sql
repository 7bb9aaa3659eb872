{# Steps on two versions of a table. #}
{% from "macros/pairing.sql" import paired %}
{% from "macros/text.sql" import fold %}

-- name: paired_count
-- How many pairs of rows there are, and how many of the earlier rows they hold.
{# In: pairing. #}
select count(*) as n, count(distinct earlier.row_id) as keys from {{ paired(pairing) }}

-- name: differences
-- The rows in which the versions differ. A cell that is spelled or typed differently, but reads the same, is no difference.
{# In: pairing, pairs (a CellPair for each shared column). Out: row_id (the earlier), cells. #}
with compared as (
    select earlier.row_id, 0
        {% for pair in pairs %}
        + case
            {% if pair.same_type %}
            when earlier.c{{ pair.earlier }} is not distinct from later.c{{ pair.later }} then 0
            {% endif %}
            when try_cast({{ pair.earlier_text }} as double) = try_cast({{ pair.later_text }} as double) then 0
            when coalesce({{ fold(pair.earlier_text) }}, '') = coalesce({{ fold(pair.later_text) }}, '') then 0
            else 1
        end
        {% endfor %}
        as cells
    from {{ paired(pairing) }}
)
select * from compared where cells > 0

-- name: difference_total
-- The cells that differ, and the rows that differ in several.
{# In: differences. #}
select cast(coalesce(sum(cells), 0) as bigint) as cells, count(*) filter (where cells > 1) as several from {{ differences }}

-- name: unpaired_rows
-- Where rows cannot be paired: how many only the earlier version has, and only the later.
{# In: sides (the rows of each version, with its shared columns as text). #}
with both_tables as (
    {% for rows, texts in sides %}
    select concat_ws('|'{% for text in texts %}, coalesce(cast(try_cast({{ text }} as double) as varchar), lower(trim({{ text }})), ''){% endfor %}) as contents,
        {{ 1 if loop.first else -1 }} as balance
    from {{ rows }}
    {{ "union all" if loop.first }}
    {% endfor %}
),
balances as (
    select sum(balance) as balance from both_tables group by contents
)
select cast(sum(greatest(balance, 0)) as bigint) as dropped, cast(sum(greatest(-balance, 0)) as bigint) as added from balances

-- name: aligned
-- The later version, with the columns of the earlier one in their places.
{# In: pairing, columns (each wanted field, with the later version's or none), borrowed (positions to take from the earlier row).
   Out: row_id, c0, c1, ... #}
select later.row_id
    {% for old, new in columns %}
    {% if new %}
    , later.c{{ new.position }} as c{{ loop.index0 }}
    {% elif old.position in borrowed %}
    , earlier.c{{ old.position }} as c{{ loop.index0 }}
    {% else %}
    , cast(null as {{ old.sql_type }}) as c{{ loop.index0 }}
    {% endif %}
    {% endfor %}
{% if borrowed %}
from {{ paired(pairing) }}
{% else %}
from {{ pairing.later }} as later
{% endif %}
