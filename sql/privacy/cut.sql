{# Macros that hold a profile against a row of cuts.sql. #}
{% macro code_of(domains) -%}
    case dim {% for domain in domains %}when {{ domain.at }} then q{{ domain.at }} {% endfor %}end
{%- endmacro %}

{% macro goes_left(census, domains) -%}
    case dim
    {% for domain in domains %}
        when {{ domain.at }} then case
            when q{{ domain.at }} = cut.code then cut.tie = 0 or profile <= cut.tie
            {% if domain.as_bits %}
            {% set word, first = census.bits[domain.at] %}
            else w{{ word }} & l_w{{ word }} & {{ (2 ** domain.values - 1) * 2 ** first }} <> 0 end
            {% else %}
            else q{{ domain.at }} < cut.code end
            {% endif %}
    {% endfor %}
    end
{%- endmacro %}
