"""Ordinary ways to set up PostgreSQL. Each works, or is refused in one line."""

import random
import uuid

import psycopg
import pytest
from helpers import LOAN_TERMS, LOANS, findings_of, write_csv
from test_engines import ROWS, numbers, rounded
from test_postgres import IN_PLACE, TERMS, server  # noqa: F401

import dprevent
from dprevent.engines.postgres import PostgresEngine


@pytest.fixture
def pg(server):  # noqa: F811
    """With a role that may read the table, and is not yet in use."""
    server.role = f"role_{server.schema}"
    server.raw(f"""create role {server.role}; grant usage on schema {server.schema} to {server.role};
        grant select on {server.table} to {server.role}""")
    yield server
    server.raw(f"reset role; drop owned by {server.role} cascade; drop role {server.role}")


def refused(message, call, *arguments, **options):
    with pytest.raises(dprevent.DpreventError, match=message) as caught:
        call(*arguments, **options)
    assert "\n" not in str(caught.value)
    assert not str(caught.value).startswith("Step")


def copy_in(pg, name, columns, file):
    pg.raw(f"create table {name} ({columns})")
    with pg.con.cursor().copy(f"copy {name} from stdin csv header") as copy:
        copy.write(file.read_bytes())


@pytest.mark.parametrize("in_transaction", [False, True])
def test_settings_change_nothing_and_come_back(pg, tmp_path, in_transaction):
    pg.raw(f"""create table t as select *, "order" || '字' as area, "Id" % 4 + 0.123456::float8 as score,
            timestamptz '2020-01-01 12:00+00' + "Id" % 40 * interval '1 day' as applied from {pg.table};
        create function public.lower(text) returns text language sql as $$select 'x'$$""")
    terms = {**TERMS, "context": ["area", "score", "applied"], "all_findings": True, "alpha": 1.01}
    terms["min_support"] = 5
    expected = findings_of("t", tmp_path, con=pg.con, **terms)
    assert all(name in " ".join(key[2] for key in expected) for name in terms["context"])
    with psycopg.connect(pg.url, autocommit=not in_transaction) as con:
        con.execute("""set TimeZone = 'Pacific/Kiritimati'; set DateStyle = 'German, DMY';
            set extra_float_digits = -12; set standard_conforming_strings = off;
            set search_path = public, pg_catalog; set client_encoding = 'LATIN1'""")
        before = con.execute("show all").fetchall()
        assert findings_of("t", tmp_path, con=con, **terms) == expected
        assert con.execute("show all").fetchall() == before
        refused("no value", dprevent.audit, "t", con=con, **terms | {"protected": "sex=X"})
        assert con.execute("show all").fetchall() == before


@pytest.mark.parametrize("source", ["t", "owned", "invoked"])
def test_row_level_security(pg, source):
    pg.raw(f"""set search_path = {pg.schema}; alter table t enable row level security;
        create policy few on t using ("Id" < 100);
        create view owned as select * from t; alter view owned owner to {pg.role};
        create view invoked with (security_invoker) as select * from t;
        grant select on invoked to {pg.role}; set role {pg.role}""")
    refused("Row-level security.*BYPASSRLS", dprevent.audit, source, con=pg.con, **TERMS)
    refused("Row-level security", dprevent.risk, source, con=pg.con, quasi="order")
    pg.raw(f"reset role; alter role {pg.role} bypassrls; set role {pg.role}")
    assert dprevent.audit(source, con=pg.con, **TERMS).rows == len(ROWS)


def wide_table(pg, tmp_path, width, kind, value):
    rng, names = random.Random(1), [f"k{n}" for n in range(width)]
    rows = [
        {"id": n, "sex": "FM"[n % 2], **{name: value(rng) for name in names}}
        | {"loan": "refused" if rng.random() < (0.2 if n % 2 else 0.5) else "granted"}
        for n in range(200)
    ]
    file, columns = write_csv(tmp_path / "w.csv", rows), (f"{name} {kind}" for name in names)
    copy_in(pg, "wide", f"id integer, sex text, {', '.join(columns)}, loan text", file)
    return file, names


WIDE = {"adverse": "loan=refused", "protected": "sex=F", "key": "id", "max_context": 1}


def test_more_columns_than_a_function_takes(pg, tmp_path):
    file, names = wide_table(pg, tmp_path, 101, "text", lambda rng: rng.choice("ab"))
    expected = findings_of(file, tmp_path, **WIDE)
    assert expected
    assert numbers(findings_of("wide", tmp_path, con=pg.con, **WIDE)) == rounded(expected)
    dprevent.anonymize("wide", con=pg.con, quasi="sex", keep=names, k=5, output="safe")
    kept = ", ".join(names)
    assert sorted(pg.raw(f"select {kept} from safe")) == sorted(pg.raw(f"select {kept} from wide"))


def test_420_numeric_columns(pg, tmp_path):
    """Each column has a value that is common enough to be an item, so all of them are read."""
    wide_table(pg, tmp_path, 420, "float8", lambda rng: rng.choice([0.5, 0.5, 0.5, 1.5]))
    before, terms = pg.rows("wide"), {**WIDE, "max_changes": "100%", "method": "massage"}
    done = dprevent.clean("wide", con=pg.con, in_place=True, **terms)
    assert sum(a != b for a, b in zip(before, pg.rows("wide"), strict=True)) == done.changed > 0


def test_too_many_columns(pg, tmp_path):
    wide_table(pg, tmp_path, 900, "integer", lambda rng: rng.randrange(100))
    refused("more columns than PostgreSQL allows", dprevent.audit, "wide", con=pg.con, **WIDE)
    assert dprevent.audit("wide", con=pg.con, context="k1", **WIDE).rows == 200


@pytest.mark.parametrize("method", ["rule-protection", "minimal"])
def test_locks_do_not_pile_up(pg, method):
    columns = LOANS.read_text().partition("\n")[0].replace(",", " text, ")
    copy_in(pg, "loans", f"{columns} text", LOANS)
    pg.raw("begin; set local jit = off")
    terms = {**LOAN_TERMS, "key": "application_id", "method": method, "max_changes": "100%"}
    done = dprevent.clean("loans", con=pg.con, output="cleaned", **terms)
    assert done.changed == dprevent.clean(LOANS, dry_run=True, **terms).changed
    ((locks,),) = pg.raw("select count(*) from pg_locks where pid = pg_backend_pid()")
    pg.raw("commit")
    assert locks < 1_000  # by default, a server has room for 6,400 in all
    assert pg.raw("select relname from pg_class where relname like 'dprevent%'") == []


def test_a_latin1_database(pg):
    name = f"latin_{uuid.uuid4().hex}"
    pg.raw(f"create database {name} encoding 'LATIN1' locale 'C' template template0")
    try:
        url = f"{pg.url.rpartition('/')[0]}/{name}"
        refused("LATIN1.*needs UTF8", dprevent.audit, "t", database=url, **TERMS)
    finally:
        pg.raw(f"drop database {name} with (force)")


@pytest.mark.parametrize(
    "change",
    [
        """create collation anycase (provider = icu, locale = 'und-u-ks-level2', deterministic = false);
        alter table t alter "Sex" type text collate anycase, alter loan type text collate anycase,
            alter "order" type text collate "C", alter amount type text collate "en-x-icu" """,
        """create type complaint as enum ('granted', 'refused');
        alter table t alter loan type complaint using loan::complaint""",
        """create domain viewpoint as text; alter table t alter loan type viewpoint""",
    ],
    ids=["collations", "enum", "domain"],
)
def test_column_types(pg, change):
    pg.raw(f"set search_path = {pg.schema}")
    terms = {**IN_PLACE, "context": ["order", "amount"], "decimal": "point", "con": pg.con}
    dprevent.clean("t", **terms | {"in_place": False}, output="expected")
    pg.raw(change)
    dprevent.anonymize("t", con=pg.con, quasi=["sex", "order"], sensitive="loan", k=5, output="s")
    done = dprevent.clean("t", **terms)
    assert pg.rows("t") == pg.rows("expected") != ROWS
    dprevent.undo("t", con=pg.con, changes=done.written[0])
    assert pg.rows("t") == ROWS


def test_privileges(pg):
    def clean_after(grant):
        pg.raw(f"reset role; grant {grant} to {pg.role}; set role {pg.role}")
        return dprevent.clean(pg.table, con=pg.con, **IN_PLACE)

    pg.raw(f"revoke temporary on database {pg.con.info.dbname} from public")
    refused("GRANT TEMPORARY", clean_after, f"select on {pg.table}")
    refused("needs CREATE", clean_after, f"temporary on database {pg.con.info.dbname}")
    refused("needs UPDATE", clean_after, f"create on schema {pg.schema}")
    changed = clean_after(f"update (loan) on {pg.table}").changed
    assert sum(a != b for a, b in zip(ROWS, pg.rows(pg.table), strict=True)) == changed > 0


def test_read_only(pg):
    with psycopg.connect(pg.url, options="-c default_transaction_read_only=on") as con:
        refused("temporary tables.*read-only", dprevent.audit, pg.table, con=con, **TERMS)


@pytest.mark.parametrize("step", ["columns/rows", "findings/findings", "tables/edits.to_edit"])
def test_every_row_changed_in_mid_run(pg, monkeypatch, step):
    create, pending = PostgresEngine._create, [f"update {pg.table} set loan = 'withdrawn'"]

    def meddled(engine, kind, template, parameters):
        if template == step and pending:
            pg.raw(pending.pop())
        return create(engine, kind, template, parameters)

    monkeypatch.setattr(PostgresEngine, "_create", meddled)
    refused("changed during the run", dprevent.clean, pg.table, database=pg.url, **IN_PLACE)
    assert {row[4] for row in pg.rows(pg.table)} == {"withdrawn"}
