{# In: changes (log_reversed.sql). Out: row_id, place, the value that is there, and the text to put back. #}
select row_id, place, old, new_text from {{ changes }} order by row_id, place
