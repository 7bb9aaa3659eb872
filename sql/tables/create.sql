{# A lasting table. In: name, rows. #}
create table {{ name }} as select * from {{ rows }}
