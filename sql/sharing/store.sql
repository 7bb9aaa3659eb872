{# Every statement on the release store, in SQLite. Values are always bound, and never rendered. #}
{% set settings = "pragma journal_mode = wal; pragma synchronous = full; pragma foreign_keys = on; pragma secure_delete = on; pragma journal_size_limit = 1000000" %}
{% set format = "select user_version, (select count(*) from sqlite_master) from pragma_user_version" %}
{% set add_secret = "insert into secret values (?)" %}
{% set secret = "select key from secret" %}

{% set agents = "select name, level, public_key, added, revoked from agents order by name" %}
{% set agent_by_name = "select name, level, public_key, added, revoked, salt, token_hash from agents where name = ?" %}
{% set agent_by_token = "select name, level, public_key, added, revoked, salt, token_hash from agents where token_hash = ?" %}
{% set add_agent %}
insert into agents (name, level, public_key, added, token_hash, salt) values (?, ?, ?, ?, ?, ?)
on conflict (name) do update
set level = excluded.level, public_key = excluded.public_key, added = excluded.added, token_hash = excluded.token_hash, revoked = null
{% endset %}
{% set revoke = "update agents set revoked = coalesce(revoked, ?) where name = ?" %}

{% set edition = "select edition, fingerprints, notes from editions order by edition desc limit 1" %}
{% set add_edition = "insert into editions (at, fingerprints, notes) values (?, ?, ?) returning edition" %}
{% set releases = "select id, edition, summary from releases order by id" %}
{% set withdraw = "delete from releases" %}
{% set add_release = "insert into releases (edition, name, level, summary) values (?, ?, ?, ?) returning id" %}
{% set chunks = "select data from chunks where release = ? order by place" %}
{% set add_chunk = "insert into chunks values (?, ?, ?)" %}

{% set ledger = "select at, outcome, agent, name, level, edition, via, reason from ledger where ?1 is null or agent = ?1 order by id" %}
{% set record = "insert into ledger (at, outcome, agent, name, level, edition, via, reason) values (?, ?, ?, ?, ?, ?, ?, ?)" %}
{% set recipients = "select distinct agent from ledger where outcome = 'granted' and name is not null order by agent" %}
