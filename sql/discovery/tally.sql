{# How many findings of each kind each group has.
   In: findings. Out: group_id, direct, indirect, uncounted (past alpha, but possibly by chance). #}
select group_id,
    count(*) filter (where counted and kind = 'direct') as direct,
    count(*) filter (where counted and kind = 'indirect') as indirect,
    count(*) filter (where not counted) as uncounted
from {{ findings }}
group by group_id
