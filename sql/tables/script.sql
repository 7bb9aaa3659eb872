{# One statement of the repair as a script. In: name, key, field, batch. #}
{% set column = field.stored_name | identifier %}
UPDATE {{ name }} SET {{ column }} = {{ batch.new | literal }}
WHERE {{ column }} {{ "IS NULL" if batch.old is none else "= " ~ batch.old | literal }} AND {{ key.stored_name | identifier if key else "rowid + 1" }} IN ({{ batch.ids | literal }})
