{# How many findings of each kind each group has.
   In: findings, terms. Out: group_id, direct, indirect, explained, uncounted (past alpha, but possibly by chance). #}
{% set explained = "explained" if terms.settings.explained_by else "false" %}
select group_id,
    count(*) filter (where counted and kind = 'direct') as direct,
    count(*) filter (where counted and kind = 'indirect') as indirect,
    count(*) filter (where {{ explained }}) as explained,
    count(*) filter (where not counted and not {{ explained }}) as uncounted
from {{ findings }}
group by group_id
