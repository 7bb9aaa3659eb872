{# Keep other writers out from the last check until the commit.
   In: table, whole (whether to lock the table, or else each of its rows). #}
{% if whole %}
lock table {{ table }} in share row exclusive mode
{% else %}
select count(*) from (select from {{ table }} for no key update) as locked
{% endif %}
