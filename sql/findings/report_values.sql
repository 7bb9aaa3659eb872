{# How the measure is spread over some rules.
   In: rules (with the columns of `rule` in rule.sql), terms. Out: thousandths (null if unbounded), n. #}
{% from "macros/rule.sql" import value %}
select floor(1000 * case when group_rate_c > 0 or {{ terms.settings.measure.falls | literal }} then {{ value(terms) }} else 0 end + 1e-9) as thousandths, count(*) as n
from {{ rules }}
group by 1
