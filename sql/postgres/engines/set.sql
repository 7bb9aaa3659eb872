{# Change settings until the transaction ends. In: settings (name to value). #}
select 0 as written
    {% for name, value in settings.items() %}
    , pg_catalog.set_config({{ name | literal }}, {{ value | literal }}, true)
    {% endfor %}
