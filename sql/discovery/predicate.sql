{# A Match as a predicate on the user's own column. In: match, column. #}
{% from "discovery/reading.sql" import number, plain %}
{% set name = (column.field.path or column.field.name) | identifier %}
{% set text = name if column.field.storage == "text" else "CAST(%s AS VARCHAR)" % name %}
{% set test %}
    {% for operator, bound in match.bounds %}
    {{ "AND" if not loop.first }}
    {% if column.format == "native" %}
    {{ name }} {{ operator }} {{ column.show(bound) }}
    {% elif column.format == "date" %}
    CAST({{ name }} AS DATE) {{ operator }} DATE '{{ column.show(bound) }}'
    {% elif column.format == "plain" %}
    TRY_CAST({{ name if column.field.storage == "text" else text }} AS DOUBLE) {{ operator }} {{ column.show(bound) }}
    {% else %}
    {{ number(text, column.format) }} {{ operator }} {{ bound | literal }}
    {% endif %}
    {% endfor %}
{% endset %}
{% set spellings = column.spellings.get(match.text, (match.text,)) %}
{% set test = test.split() | join(" ") if match.bounds and column.format in ("native", "date", "plain") and not name.split()[1:] else test | trim %}
{% set test = test or "%s %s" % (text, "= " ~ spellings | literal if spellings | length == 1 else "IN (%s)" % spellings | literal) %}
{{ "TRIM(CAST(%s AS VARCHAR)) <> '' AND (%s) IS NOT TRUE" % (name, test) if match.negated else test }}
