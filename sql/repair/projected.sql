{# A table with some of its columns. In: table, fields, blank (fields to keep, but empty). Out: row_id, c0, c1, ... #}
select row_id{% for field in fields %}, {{ "cast(null as %s)" % field.sql_type if field in blank else "c%d" % field.position }} as c{{ loop.index0 }}{% endfor %}

from {{ table.rows }}
