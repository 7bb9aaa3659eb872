{# Macros that several steps of the partition share. #}

{# Whether a profile is on the left side of `cut`, a row of privacy/cuts.sql. #}
{% macro goes_left(columns) -%}
    case cut.place
    {% for column in columns %}
            when {{ column.position }} then case
                when {{ column.code }} = cut.code then cut.last_profile = 0 or profile <= cut.last_profile
                {% if column.bits %}
                else {{ column.bits }} & cut.left_{{ column.bits }} & {{ column.mask }} <> 0 end
                {% else %}
                else {{ column.code }} < cut.code end
                {% endif %}
    {% endfor %}
        end
{%- endmacro %}
