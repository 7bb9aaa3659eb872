{# Records of a delimited file that are no rows of its table. The others keep their numbers. #}

-- name: drop_blank
-- Leave out the rows of bare separators.
{# In: loaded, fields. #}
delete from {{ loaded }}
where {% for field in fields %}coalesce(c{{ field.position }}, '') in ('', ' '){{ " and " if not loop.last }}{% endfor %}

-- name: edge_rows
-- The first or last few records of a delimited file.
{# In: loaded, last (which end), most. Out: record, c0, c1, ..., from that end inwards. #}
select rowid + 1 as record, *
from {{ loaded }}
{% if last %}
where rowid >= {{ loaded.rows }} - {{ most }}
order by rowid desc
{% else %}
where rowid < {{ most }}
order by rowid
{% endif %}

-- name: first_cells
-- Find which of some texts are also the first cell of an earlier record.
{# In: loaded, texts, before (a record number). Out: text. #}
select distinct trim(c0) as text from {{ loaded }} where rowid + 1 < {{ before }} and trim(c0) in ({{ texts | literal }})

-- name: drop_records
-- Leave out records that hold totals, remarks or units.
{# In: loaded, records. #}
delete from {{ loaded }} where rowid + 1 in ({{ records | literal }})
