{# From grants to rows. Within a unit rows go by a hash, of the key or else of the row and its
   occurrence, so that a sorted table does not concentrate the changes.
   In: rows, table, terms, key, grants, reasons (rule_id, step, reason), new.
   Out: the change table: step, row_id, place, old, new, reason. #}
{% from "discovery/reading.sql" import text %}
{% from "discovery/words.sql" import encoded, same, words %}
{% set layout = terms.layout %}
{% set decision = terms.roles.decision.field %}
{% set unit = words(layout) ~ ", cell" %}
with spans as (
    select {{ unit }}, step, reason, amount,
        sum(amount) over (partition by unit order by step rows unbounded preceding) as upto
    from {{ grants }} join {{ reasons }} using (rule_id)
),
candidates as (
    select *
    from (select *, {{ encoded(layout, terms.roles.columns) }} from {{ rows }} where adverse = 1) as one_hot
    semi join spans on {{ same(layout, "spans.w", "one_hot.w") }} and spans.cell = one_hot.cell
),
hashed as (
    select row_id, {{ unit }}, {{ text(decision) }} as old,
        md5(concat_ws('|'{% for field in ([key] if key else table.fields) %}, coalesce({{ text(field) }}, ''){% endfor %})) as digest
    from candidates
),
distinguished as (
    select *, row_number() over (partition by digest order by row_id) as occurrence from hashed
),
queued as (
    select *, row_number() over (partition by {{ unit }} order by md5(concat(digest, occurrence))) as turn
    from distinguished
)
select step, row_id, {{ decision.position }} as place, old, {{ new | literal }} as new, reason
from queued join spans using ({{ unit }})
where turn <= upto and turn > upto - amount
