{# A table with some columns masked, pseudonymized by HMAC-SHA256, or looked up. DuckDB only.
   In: table, actions (by field), mapped (by field: old, new), keys (inner<i> and outer<i>: the padded HMAC keys).
   Out: the same columns. #}
{% from "macros/reading.sql" import text, fold %}
select source.* replace (
    {% for field, action in actions.items() %}
    {% set x, at = text(field), field.position %}
    {% if action.kind == "pseudonymize" %}
    'p' || left(sha256(unhex(outer{{ at }}) || unhex(sha256(unhex(inner{{ at }}) || encode(nullif({{ fold(x) }}, ''))))), 32)
    {% elif action.kind == "encrypt" %}
    map{{ at }}.new
    {% else %}
    '***' || case when length({{ x }}) > {{ action.last }} then right({{ x }}, {{ action.last }}) else '' end
    {% endif %}
    as c{{ at }}{{ "," if not loop.last }}
    {% endfor %}
)
from {{ table.rows }} as source
{% for field, map in mapped.items() %}
left join {{ map }} as map{{ field.position }} on map{{ field.position }}.old = {{ text(field) }}
{% endfor %}
{% if keys %}
cross join {{ keys }} as secret
{% endif %}
