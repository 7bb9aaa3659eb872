{# In: rows, shares (fields). Out: the largest sum of the shares in any row, and the smallest share. #}
select max(x{{ shares | map(attribute="position") | map("string") | join(" + x") }}) as largest,
    min(least(x{{ shares | map(attribute="position") | map("string") | join(", x") }})) as smallest
from {{ rows }}
