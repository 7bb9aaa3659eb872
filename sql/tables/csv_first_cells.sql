{# Which of some texts are also the first cell of an earlier record.
   In: loaded, texts, before (a record number). Out: text. #}
select distinct trim(c0) as text from {{ loaded }} where rowid + 1 < {{ before }} and trim(c0) in ({{ texts | literal }})
