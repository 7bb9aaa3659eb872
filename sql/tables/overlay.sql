{# The whole table as it is after the UPDATE statements.
   In: table, edited, fields. Out: row_id, c0, c1, ... #}
select source.row_id
    {% for field in table.fields %}
    {% set c = "c%d" % field.position %}
    , {{ "case when edited.row_id is null then source.%s else edited.%s end" % (c, c) if field in fields else "source." ~ c }} as {{ c }}
    {% endfor %}
from {{ table.rows }} as source left join {{ edited }} as edited on edited.row_id = source.row_id
