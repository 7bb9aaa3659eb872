{# Macros over a domain: one column's values, as privacy/domain.sql numbers them. #}

{# One row for each way in which a value is spelled. #}
{% macro spellings(domain) -%}
    (select * from {{ domain.codes }} where place = {{ domain.position }})
{%- endmacro %}

{# One row for each value. #}
{% macro values(domain) -%}
    (select * from {{ domain.codes }} where place = {{ domain.position }} and is_main_spelling)
{%- endmacro %}

{# Gives source rows the alias domain_<position>, whose `code` is that of their cell.
   Every row has a match. An outer join says so, where PostgreSQL would expect one row and loop. #}
{% macro join_codes(domain) -%}
    left join {{ spellings(domain) }} as domain_{{ domain.position }}
    {% if domain.stored_number %}
        on coalesce({{ domain.stored_number }}, 2e300) = coalesce(domain_{{ domain.position }}.stored, 2e300)
    {%- else %}
        on coalesce({{ domain.stored_text }}, '') = domain_{{ domain.position }}.spelling
    {%- endif %}
{%- endmacro %}

{# A number as it is published. A date, which is the number YYYYMMDD, reads YYYY-MM-DD. #}
{% macro written(number, is_date) -%}
    {%- if is_date -%}
        substr({{ _digits(number) }}, 1, 4) || '-' || substr({{ _digits(number) }}, 5, 2) || '-' || substr({{ _digits(number) }}, 7, 2)
    {%- else -%}
        case when {{ number }} = floor({{ number }}) and abs({{ number }}) < 1e15 then cast(cast({{ number }} as bigint) as varchar) else cast({{ number }} as varchar) end
    {%- endif -%}
{%- endmacro %}

{% macro _digits(date) -%}
    lpad(cast(cast({{ date }} as bigint) as varchar), 8, '0')
{%- endmacro %}

{# Several texts as one, which no other texts give. #}
{% macro joined(texts) -%}
    concat_ws(':', ''{% for text in texts %}, coalesce(length({{ text }}), -1), {{ text }}{% endfor %})
{%- endmacro %}
