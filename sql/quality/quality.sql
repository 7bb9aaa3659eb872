{# The sizes of the sets that the quality measures compare. For each set: how many members it has before,
   after, and both times.
   In: before and after (audits), frequent (frequent_rules.sql, before and after), layout (theirs), terms.
   Out: one row for each of MR, PR, RR, NR and FR. #}
{% from "macros/rule.sql" import confident %}
{% from "macros/words.sql" import same, spelled, words %}
{% set audited, w = terms.layout, "w" if terms.roles.survey_scale else "" %}
{% macro members(name, audit, rules) %}
    {% if name == "MR" %}
    select group_id, {{ words(audited) }} from {{ audit.findings }} where counted and kind = 'direct'
    {% elif name == "PR" %}
    select group_id, {{ words(audited) }}
    from {{ audit.rules }}
    where tested and (group_c >= support{{ " or size = 0" if not terms.settings.min_support }}) and {{ (not terms.background) | literal }}
        and {{ confident(terms, "group_%sc" % w, "group_%sn" % w) }}
    except {{ members("MR", audit, rules) }}
    {% elif name == "RR" %}
    select distinct {{ words(audited, "x") }} from {{ audit.findings }} where counted and kind = 'indirect'
    {% elif name == "NR" %}
    select {{ words(layout) }}
    from {{ rules }}
    where adverse = 1{% for mask in layout.length_masks %} and (w{{ loop.index0 }} & {{ mask }}) = w{{ loop.index0 }}{% endfor %}

        and {{ spelled(layout, "w") }} not in (select {{ spelled(audited, "x") }} from ({{ members("RR", audit, rules) }}) as redlining)
    {% else %}
    select 0 as decision, {{ words(layout) }} from {{ rules }} where adverse = 1
    union all select 1, {{ words(layout) }} from {{ rules }} where favourable = 1
    {% endif %}
{% endmacro %}
{% for name in ("MR", "PR", "RR", "NR", "FR") %}
{{ "with" if loop.first else "," }}
{{ name }}_before as ({{ members(name, before, frequent[0]) }}),
{{ name }}_after as ({{ members(name, after, frequent[1]) }})
{% endfor %}
{% for name in ("MR", "PR", "RR", "NR", "FR") %}
select '{{ name }}' as name,
    (select count(*) from {{ name }}_before) as before,
    (select count(*) from {{ name }}_after) as after,
    (select count(*) from (select * from {{ name }}_before intersect select * from {{ name }}_after) as common) as kept
{{ "union all" if not loop.last }}
{% endfor %}
