{# Units grouped by the working rules that cover them. These are the linear program's variables.
   In: units (from signed.sql), signatures, grants (of the round before, or none).
   Out: class_id (from 0), n, held (rows granted so far), group_bits, the signatures. #}
{% set key = (["group_bits"] + signatures) | join(", ") %}
select row_number() over (order by {{ key }}) - 1 as class_id,
    cast(sum(n) as bigint) as n,
    cast({{ "coalesce(sum(amount), 0)" if grants else "0" }} as bigint) as held,
    {{ key }}
from {{ units }}
{% if grants %}
left join (select unit, amount from {{ grants }}) as grants using (unit)
{% endif %}
group by {{ key }}
