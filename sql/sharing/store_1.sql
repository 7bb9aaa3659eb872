-- Create the release store, format 1, in SQLite.
{# In and Out: nothing. A later format is a further script that migrates this one. #}
create table secret (key blob not null);
create table agents (
    name text primary key, level text not null, public_key text not null, added text not null, revoked text,
    token_hash text not null unique,
    salt text not null  -- makes this agent's pseudonyms its own
);
create table editions (edition integer primary key, at text not null, fingerprints text not null, notes text not null);
create table releases (
    id integer primary key autoincrement, edition integer not null references editions,
    name text not null, level text not null, summary text not null, unique (name, level)
);
create table chunks (  -- each release's Parquet file
    release integer not null references releases on delete cascade, place integer not null, data blob not null,
    primary key (release, place)
);
create table ledger (
    id integer primary key, at text not null, outcome text not null,
    agent text, name text, level text, edition integer, via text not null, reason text
);
pragma user_version = 1;
