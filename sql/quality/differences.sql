{# The rows in which two versions of a table differ. A cell that is spelled or typed differently,
   but reads the same, is no difference.
   In: before, after, key, pairs (of fields, earlier and later). Out: row_id (the earlier), cells. #}
{% from "repair/pairing.sql" import paired %}
{% from "macros/reading.sql" import fold %}
with compared as (
    select earlier.row_id, 0
        {% for old, new in pairs %}
        {% set a, b = "cast(earlier.c%d as varchar)" % old.position, "cast(later.c%d as varchar)" % new.position %}
        + case
            {% if old.sql_type == new.sql_type and old.storage != "other" %}
            when earlier.c{{ old.position }} is not distinct from later.c{{ new.position }} then 0
            {% endif %}
            when try_cast({{ a }} as double) = try_cast({{ b }} as double) then 0
            when coalesce({{ fold(a) }}, '') = coalesce({{ fold(b) }}, '') then 0
            else 1
        end
        {% endfor %}
        as cells
    from {{ paired(before, after, key) }}
)
select * from compared where cells > 0
