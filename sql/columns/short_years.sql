{# The two-digit years of a column of dates.
   In: values, column. Out: short_year, one row for each. #}
{% from "macros/reading.sql" import date_part, plain %}
with years as (
    select distinct {{ date_part(plain("raw"), column.format, "y") }} as short_year
    from {{ values }}
    where place = {{ column.field.position }}
)
select cast(short_year as integer) as short_year from years where length(short_year) = 2
