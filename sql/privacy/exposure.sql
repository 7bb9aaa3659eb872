{% from "macros/domains.sql" import join_codes, joined %}
-- name: classes
-- Group the rows that look alike into classes, and count their sensitive values.
{# In: rows, cells (the SQL to group each column by, by place), keys (ClassKey), key_names, sensitive (domains).
   Out: class (a digest of the keys), key_<position>, the sensitive code_<position>, row_count. #}
with alike as (
    select {% for place, cell in cells.items() %}{{ cell }} as c{{ place }}, {% endfor %}count(*) as row_count
    from {{ rows }}
    {{ "group by" if cells }} {{ range(1, cells | length + 1) | join(", ") }}
),
keyed as (
    select alike.row_count
        {% for key in keys %}
        {% if key.folded %}
        -- Case and stray spaces tell nobody apart, and 7.0 is 7.
        , coalesce(case when regexp_matches({{ key.text }}, '^-?[0-9]+[.]0+$') then split_part({{ key.text }}, '.', 1) else {{ key.folded }} end, '') as {{ key.name }}
        {% else %}
        , coalesce({{ key.text }}, '') as {{ key.name }}
        {% endif %}
        {% endfor %}
        {% for domain in sensitive %}
        , domain_{{ domain.position }}.code as {{ domain.code }}
        {% endfor %}
    from alike
    {% for domain in sensitive %}
    {{ join_codes(domain) }}
    {% endfor %}
)
select md5({{ joined(key_names) }}) as class, * from keyed

-- name: class_sizes
-- Count the classes and their rows in each band of class sizes.
{# In: classes, starts (of the bands). Out: in order, start, smallest (class), classes, row_count. #}
select case {% for start in starts | reverse %}when class_size >= {{ start }} then {{ start }} {% endfor %}end as start,
    cast(min(class_size) as bigint) as smallest, count(*) as classes, cast(sum(class_size) as bigint) as row_count
from (select sum(row_count) as class_size from {{ classes }} group by class) as sizes
group by 1
order by 1

-- name: worst
-- Find each sensitive column's least l of each kind, and its greatest distance.
{# In: measured (diversity.sql). Out: place, and those five. #}
select place, min(distinct_l), min(entropy_l), min(recursive_l), min(frequency_l), max(distance)
from {{ measured }}
group by place

-- name: failing
-- List the classes that miss l or t.
{# In: measured (diversity.sql), diversities (the least l of each kind), t. Out: class. #}
select distinct class
from {{ measured }}
where false
    {% for kind, least in diversities.items() %}
    or {{ kind }}_l < {{ (least - 1e-10) | literal }}
    {% endfor %}
    {% if t %}
    or distance > {{ (t + 1e-10) | literal }}
    {% endif %}

-- name: suppressed
-- Count the rows that show nothing in any quasi-identifier.
{# In: classes, keys (fields). Out: row_count. #}
select cast(coalesce(sum(row_count), 0) as bigint) as row_count
from {{ classes }}
where true{% for key in keys %} and key_{{ key.position }} = '*'{% endfor %}

-- name: without
-- Count the classes and unique rows that would be left without each quasi-identifier.
{# In: classes, keys (fields). Out: place, classes, unique_rows. #}
{% for key in keys %}
select {{ key.position }} as place, count(*) as classes, count(*) filter (where class_size = 1) as unique_rows
from (
    select sum(row_count) as class_size from {{ classes }}
    {% for other in keys if other != key %}
    {{ "group by" if loop.first else "," }} key_{{ other.position }}
    {% endfor %}
) as sizes{{ " union all" if not loop.last }}
{% endfor %}
