{# The repair as a script. In: name, key, fields, batches. #}
-- A repair worked out by dprevent. Each statement changes only cells that still hold the old value,
-- so running the script twice is safe.
{% if not key %}
-- Rows go by record number, which is rowid + 1 in a table freshly loaded in the source's order.
{% endif %}

BEGIN;
{% for batch in batches %}
{% set column = fields[batch.place].stored_name | identifier %}

-- For the finding: {{ batch.reason }}
UPDATE {{ name }} SET {{ column }} = {{ batch.new | literal }}
WHERE {{ column }} {{ "IS NULL" if batch.old is none else "= " ~ batch.old | literal }} AND {{ key.stored_name | identifier if key else "rowid + 1" }} IN ({{ batch.rows }});
{% endfor %}

COMMIT;
