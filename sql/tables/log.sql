{# The change log. Its last column is named for the format's version, and its first row describes the run.
   In: table, edits, key, parts, old_text, bits, marker, about. #}
{% set record = "changes.row_id & %d" % (2 ** bits - 1) if parts else "cast(null as bigint)" %}
select step,
    {{ "source.c%d" % key.position if key else record }} as "row",
    case {% for field in edits.fields %} when changes.place = {{ field.position }} then {{ field.name | literal }}{% endfor %} when true then '' end as "column",
    old, new, reason,
    {{ "[%s][(changes.row_id >> %d) + 1]" % (parts | literal, bits) if parts and parts != [""] else "cast(null as varchar)" }} as file,
    {{ record }} as record,
    {{ "case when old_text is distinct from old then coalesce(old_text, '') end" if old_text else "cast(null as varchar)" }} as old_text,
    case when row_number() over (order by step, changes.row_id, changes.place) = 1 then {{ about | literal }} end as {{ marker }}
from {{ edits.changes }} as changes
{% if key %}
join {{ table.rows }} as source on source.row_id = changes.row_id
{% endif %}
{% if old_text %}
join {{ old_text }} as former on former.row_id = changes.row_id and former.place = changes.place
{% endif %}
order by step, changes.row_id, changes.place
