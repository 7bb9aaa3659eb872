{# The first or last few records of a delimited file.
   In: loaded, last (which end), most. Out: record, c0, c1, ..., from that end inwards. #}
select rowid + 1 as record, *
from {{ loaded }}
{% if last %}
where rowid >= {{ loaded.rows }} - {{ most }}
order by rowid desc
{% else %}
where rowid < {{ most }}
order by rowid
{% endif %}
