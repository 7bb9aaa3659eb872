{# In: rows, shares (fields). Out: the largest sum of the shares in any row, and the smallest share. #}
select max(number_{{ shares | map(attribute="position") | map("string") | join(" + number_") }}) as largest,
    min(least(number_{{ shares | map(attribute="position") | map("string") | join(", number_") }})) as smallest
from {{ rows }}
