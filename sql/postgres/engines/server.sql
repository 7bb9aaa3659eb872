{# What decides whether work can be done on this connection. Out: one row. #}
select current_setting('server_encoding') as encoding,
    pg_is_in_recovery() as is_replica,
    current_setting('transaction_read_only') = 'on' as is_read_only,
    current_setting('transaction_isolation') in ('repeatable read', 'serializable') as has_snapshot,
    has_database_privilege(current_database(), 'temporary') as may_make_temporary,
    quote_ident(current_database()) as database,
    quote_ident(current_user) as role
