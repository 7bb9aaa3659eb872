{# Take back a table that this run made, on an engine without transactions. In: name. #}
drop table if exists {{ name }}
