{# The fields of one struct, which may lie within others. In: rows, field. Out: a column for each. #}
select members.*
from (
    select stored.c{{ field.home }}{% for name in field.path[1:] %}.{{ name | identifier }}{% endfor %} as members
    from {{ rows }} as stored
) as one_struct
