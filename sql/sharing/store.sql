{# Every statement on the release store, in SQLite. In: the values for each `?`, which are always
   bound and never rendered. Out: the columns that it names. #}
-- name: settings
-- Keep commits safe on disk, and overwrite what is deleted.
pragma journal_mode = wal;
pragma synchronous = full;
pragma foreign_keys = on;
pragma secure_delete = on;
pragma journal_size_limit = 1000000

-- name: format
-- Read the store's format, and whether it holds anything.
select user_version, (select count(*) from sqlite_master) from pragma_user_version

-- name: add_secret
-- Keep the secret that all keys are derived from.
insert into secret values (?)

-- name: secret
-- Read the secret that all keys are derived from.
select key from secret

-- name: agents
-- List the agents, revoked ones too.
select name, level, public_key, added, revoked from agents order by name

-- name: agent_by_name
-- Find an agent by its name.
select name, level, public_key, added, revoked, salt, token_hash from agents where name = ?

-- name: agent_by_token
-- Find an agent by the hash of its token.
select name, level, public_key, added, revoked, salt, token_hash from agents where token_hash = ?

-- name: add_agent
-- Register an agent. One that is added again keeps its salt, and so its pseudonyms.
insert into agents (name, level, public_key, added, token_hash, salt) values (?, ?, ?, ?, ?, ?)
on conflict (name) do update
set level = excluded.level, public_key = excluded.public_key, added = excluded.added, token_hash = excluded.token_hash, revoked = null

-- name: revoke
-- Revoke an agent, keeping the time of an earlier revocation.
update agents set revoked = coalesce(revoked, ?) where name = ?

-- name: edition
-- Read what the latest edition was made from.
select edition, fingerprints, notes from editions order by edition desc limit 1

-- name: add_edition
-- Start a new edition of the releases.
insert into editions (at, fingerprints, notes) values (?, ?, ?) returning edition

-- name: releases
-- List the releases of the current edition.
select id, edition, summary from releases order by id

-- name: withdraw
-- Delete every release, and its chunks with it.
delete from releases

-- name: add_release
-- Add one table at one level.
insert into releases (edition, name, level, summary) values (?, ?, ?, ?) returning id

-- name: chunks
-- Read a release's file, piece by piece.
select data from chunks where release = ? order by place

-- name: add_chunk
-- Add one piece of a release's file.
insert into chunks values (?, ?, ?)

-- name: ledger
-- Read the ledger, whole or for one agent.
select at, outcome, agent, name, level, edition, via, reason from ledger where ?1 is null or agent = ?1 order by id

-- name: record
-- Enter a grant or a refusal in the ledger.
insert into ledger (at, outcome, agent, name, level, edition, via, reason) values (?, ?, ?, ?, ?, ?, ?, ?)

-- name: recipients
-- List the agents to whom a release has gone out.
select distinct agent from ledger where outcome = 'granted' and name is not null order by agent
