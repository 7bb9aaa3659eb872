-- The two-digit years in a column of dates.
{# In: values, place, year (an expression for the year that `raw` holds). Out: short_year. #}
with years as (
    select distinct {{ year }} as written_year
    from {{ values }}
    where place = {{ place }}
)
select cast(written_year as integer) as short_year from years where length(written_year) = 2
