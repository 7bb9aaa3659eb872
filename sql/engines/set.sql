{# Change a setting for this connection alone.
   In: name, value (none to follow the database's again). #}
{% if value is none %}
reset session {{ name }}
{% else %}
set session {{ name }} = {{ value | literal }}
{% endif %}
