{# Note which of some further contexts each unit lies in, one bit each.
   In: units, signatures (for each new column its name and its contexts, as words). Out: the units with those columns. #}
{% from "macros/words.sql" import has_items %}
select *
    {% for name, contexts in signatures.items() %}
    , cast(0
        {% for context in contexts %}
        + case when {{ has_items(context, "w") }} then cast({{ 2 ** loop.index0 }} as bigint) else 0 end
        {% endfor %}
    as bigint) as {{ name }}
    {% endfor %}
from {{ units }}
