-- name: distinct_texts
-- List a column's texts, so that each is encrypted or decrypted once.
{# In: rows, text (the column's SQL). Out: old. #}
select distinct {{ text }} as old from {{ rows }} where {{ text }} <> ''

-- name: disguised
-- Mask some columns, pseudonymize them by HMAC-SHA256, or look up their encrypted or decrypted texts.
{# DuckDB only. In: rows, columns (Disguised), keys (inner_key_<position> and outer_key_<position>: the
   padded HMAC keys). Out: the same columns as `rows`. #}
select source.* replace (
    {% for column in columns %}
    {% set place = column.position %}
    {% if column.kind == "pseudonymize" %}
    'p' || left(sha256(unhex(outer_key_{{ place }}) || unhex(sha256(unhex(inner_key_{{ place }}) || encode(nullif({{ column.folded }}, ''))))), 32)
    {% elif column.kind == "encrypt" %}
    lookup_{{ place }}.new
    {% else %}
    '***' || case when length({{ column.text }}) > {{ column.last }} then right({{ column.text }}, {{ column.last }}) else '' end
    {% endif %}
    as c{{ place }}{{ "," if not loop.last }}
    {% endfor %}
)
from {{ rows }} as source
{% for column in columns if column.lookup %}
left join {{ column.lookup }} as lookup_{{ column.position }} on lookup_{{ column.position }}.old = {{ column.text }}
{% endfor %}
{% if keys %}
cross join {{ keys }} as secret
{% endif %}

-- name: by_pseudonym
-- Give each row an id that sorts the table by its pseudonyms.
{# In: rows, fields (the pseudonyms). Out: the same columns as `rows`. #}
select ({% for field in fields %}c{{ field.position }}, {% endfor %}row_id) as row_id, * exclude (row_id) from {{ rows }}
