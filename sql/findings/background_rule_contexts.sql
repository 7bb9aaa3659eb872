{# The contexts and premises of given rules. In: rules, layout. Out: the words. #}
{% from "macros/words.sql" import renamed, words %}
select {{ words(layout) }} from {{ rules }} union select {{ renamed(layout, "x", "w") }} from {{ rules }}
