{# By group, the findings that a repair found, removed and created.
   In: before, after (findings), layout. Out: group_id, found, removed, created. #}
{% from "macros/words.sql" import rule_name %}
with marked as (
    select {{ rule_name(layout) }}, 1 as was, 0 as is_now from {{ before }} where counted
    union all
    select {{ rule_name(layout) }}, 0, 1 from {{ after }} where counted
),
paired as (
    select group_id, max(was) as was, max(is_now) as is_now from marked group by {{ rule_name(layout) }}
)
select group_id, count(*) filter (where was = 1) as found,
    count(*) filter (where is_now = 0) as removed, count(*) filter (where was = 0) as created
from paired
group by group_id
