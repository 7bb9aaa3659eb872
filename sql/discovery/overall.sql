{# Each group against the whole table.
   In: rules, terms. Out: the columns of `rule` in rule.sql. #}
{% from "discovery/rule.sql" import rule %}
select {{ rule(terms, "b", "b") }} from {{ rules }} as b where size = 0
