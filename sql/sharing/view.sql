{# Some columns of a release, and some of the source rows behind it.
   In: shown (rows of the release), fields (its own), source (rows), true_fields (the source's).
   Out: row_id, c0, c1, ... #}
select shown.row_id
    {% for field in fields %}, shown.c{{ field.position }} as c{{ loop.index0 }}{% endfor %}
    {% for field in true_fields %}, source.c{{ field.position }} as c{{ fields | length + loop.index0 }}{% endfor %}

from {{ shown }} as shown
{% if true_fields %}
join {{ source }} as source on source.row_id = shown.row_id
{% endif %}
