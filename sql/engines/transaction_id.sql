{# Two calls give the same id only inside an open transaction. #}
select txid_current() as id
