{# A later version of a table, with the columns of the earlier one in their places.
   In: before, after, found (for each of before's fields, after's or none), borrowed (places to take from
       before's row), extra (fields of after to add), key (a pair of fields, or none to pair rows by order).
   Out: row_id, c0, c1, ... #}
select later.row_id
    {% for field in found %}
    {% set at = loop.index0 %}
    , {{ "later.c%d" % field.position if field else "earlier.c%d" % at if at in borrowed else "cast(null as %s)" % before.fields[at].sql_type }} as c{{ at }}
    {% endfor %}
    {% for field in extra %}
    , later.c{{ field.position }} as c{{ found | length + loop.index0 }}
    {% endfor %}
{% if borrowed %}
{% from "repair/pairing.sql" import paired %}
from {{ paired(before, after, key) }}
{% else %}
from {{ after.rows }} as later
{% endif %}
