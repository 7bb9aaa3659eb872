-- name: contents
-- Take a digest of some columns that the order of the rows does not move.
{# The store keeps its result, so it must stay the same from version to version.
   In: rows, texts (the SQL of each column). Out: records, digest. #}
select count(*) as records,
    cast(sum(cast('0x' || left(md5(concat_ws(':'
        {% for text in texts %}
        , length(coalesce({{ text }}, '')), coalesce({{ text }}, '')
        {% endfor %}
    )), 15) as bigint)) as varchar) as digest
from {{ rows }}

-- name: unmarked
-- Keep the source rows that meet none of the conditions for exclusion.
{# In: marked (columns/rows.sql, with those conditions as its groups), fields. Out: row_id, c0, c1, ... #}
select row_id{% for field in fields %}, c{{ field.position }}{% endfor %} from {{ marked }} where group_bits = 0

-- name: with_true_groups
-- Put the source's protected columns beside the other columns of a release.
{# In: shown (the release's rows), fields (its own), source (rows), true_fields (the source's).
   Out: row_id, c0, c1, ... #}
select shown.row_id
    {% for field in fields %}, shown.c{{ field.position }} as c{{ loop.index0 }}{% endfor %}
    {% for field in true_fields %}, source.c{{ field.position }} as c{{ fields | length + loop.index0 }}{% endfor %}

from {{ shown }} as shown
{% if true_fields %}
join {{ source }} as source on source.row_id = shown.row_id
{% endif %}

-- name: grants
-- Gather the changed decisions of every round of repair into one step.
{# In: parts (change tables), place (of the decision). Out: step, row_id, place, old, new, reason. #}
{% for part in parts %}
select 1 as step, row_id, {{ place }} as place, old, new, reason from {{ part }}{{ " union all" if not loop.last }}
{% endfor %}

-- name: classed
-- Give each row of a finished release its class again.
{# In: rows, classed_rows (the same rows, with their class). Out: row_id, class, c0, c1, ... #}
select row_id, classes.class, columns('^c[0-9]+$')
from (select row_id, class from {{ classed_rows }}) as classes
join {{ rows }} as finished using (row_id)
