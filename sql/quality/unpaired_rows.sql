{# Two tables as bags of rows, where they cannot be paired.
   In: before, after, pairs (of fields). Out: how many rows only the earlier has, and only the later. #}
{% from "macros/reading.sql" import text %}
with both_tables as (
    {% for table in (before, after) %}
    {% set side = loop.index0 %}
    select concat_ws('|'{% for pair in pairs %}, coalesce(cast(try_cast({{ text(pair[side]) }} as double) as varchar), lower(trim({{ text(pair[side]) }})), ''){% endfor %}) as contents,
        {{ 1 - 2 * side }} as balance
    from {{ table.rows }}
    {{ "union all" if loop.first }}
    {% endfor %}
),
balances as (
    select sum(balance) as balance from both_tables group by contents
)
select cast(sum(greatest(balance, 0)) as bigint) as dropped, cast(sum(greatest(-balance, 0)) as bigint) as added from balances
