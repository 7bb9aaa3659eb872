{# In: table (rows with class), constant (the fields that a class shares), keys.
   Out: its columns, under a row_id that sorts the classes, and the rows within each, by a keyed digest. #}
{% from "macros/reading.sql" import text %}
{% from "privacy/cells.sql" import joined %}
{% set texts = [] %}
{% for field in table.fields if field not in constant %}{% set _ = texts.append(text(field)) %}{% endfor %}
select place || substr(md5(shuffle || place || {{ joined(texts) }}), 1, 12) as row_id
    {% for field in table.fields %}, c{{ field.position }}{% endfor %}

from (
    select *, substr(md5(shuffle || cast(class as varchar)), 1, 12) as place
    from {{ table.rows }} as sheet cross join {{ keys }} as secret
) as keyed
