{# The rows that look alike, with their sensitive values.
   In: rows, keys (fields), sensitive (domains), folding.
   Out: class (a digest of the keys), k<position> (each key as text), q<position> (each sensitive code), n. #}
{% from "macros/reading.sql" import text, fold %}
{% from "privacy/cells.sql" import join_codes, joined %}
{% set fields = keys | list + sensitive | map(attribute="field") | list %}
{% set names = [] %}
with alike as (
    select {% for field in fields %}{{ text(field) if field.storage == "other" else "c%d" % field.position }} as c{{ field.position }}, {% endfor %}count(*) as n
    from {{ rows }}
    {{ "group by" if fields }} {{ range(1, fields | length + 1) | join(", ") }}
),
keyed as (
    select alike.n
        {% for key in keys %}
        {% set _ = names.append("k%d" % key.position) %}
        {% set x = text(key) %}
        {% if folding and key.storage in ("text", "other") %}
        , coalesce(case when regexp_matches({{ x }}, '^-?[0-9]+[.]0+$') then split_part({{ x }}, '.', 1) else {{ fold(x) }} end, '') as {{ names[-1] }}
        {% else %}
        , coalesce({{ x }}, '') as {{ names[-1] }}
        {% endif %}
        {% endfor %}
        {% for domain in sensitive %}
        , d{{ domain.at }}.code as q{{ domain.at }}
        {% endfor %}
    from alike
    {% for domain in sensitive %}
    {{ join_codes(domain) }}
    {% endfor %}
)
select md5({{ joined(names) }}) as class, * from keyed
