{# Leave out records that are no rows of the table. The others keep their numbers. In: loaded, records. #}
delete from {{ loaded }} where rowid + 1 in ({{ records | literal }})
