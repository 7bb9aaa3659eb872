{# What must be known of a column of amounts before it can be audited. `rows` is columns/rows.sql. #}

-- name: unread
-- The cells that hold something, but no number and no marker.
{# In: rows (with those too), amount, written (its text), is_filled. Out: one row. #}
select count(*) filter (where {{ amount }} is not null) as numbers,
    count(*) filter (where {{ amount }} is null) as others,
    min({{ written }}) filter (where {{ amount }} is null) as example
from {{ rows }}
where {{ is_filled }}

-- name: extent
-- The lowest and highest amounts, and how many have no logarithm.
{# In: rows, amount. Out: one row. #}
select min({{ amount }}) as lowest, max({{ amount }}) as highest,
    count(*) as records, cast(sum(weight) as double) as weight, count(*) filter (where {{ amount }} <= 0) as not_positive
from {{ rows }}
where weight > 0

-- name: moments
-- The mean and the variance of the amounts, or of their logarithms, on a first rough scale.
{# In: rows, score. Out: one row. #}
with scored as (
    select cast(weight as double) as weight, {{ score }} as score from {{ rows }}
)
select sum(weight * score) / sum(weight) as mean, sum(weight * score * score) / sum(weight) as mean_square from scored
