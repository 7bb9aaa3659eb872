"""What only a server can show: transactions, other sessions, privileges and passwords."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psycopg
import pytest
import warehouses
from helpers import ROOT
from test_engines import COLUMNS, ROWS

import dprevent
from dprevent.outputs.writer import Writer
from dprevent.tables.database import DatabaseSource

TERMS = {"adverse": "loan=refused", "protected": "sex=F", "context": "order", "key": "id"}
IN_PLACE = {**TERMS, "in_place": True, "max_changes": 300}


@pytest.fixture
def server(postgres_url):
    with psycopg.connect(postgres_url, autocommit=True) as con:
        warehouse = warehouses.Warehouse("postgres", con)
        warehouse.url, warehouse.table = postgres_url, warehouse.make("t", COLUMNS, ROWS)
        yield warehouse


def after(monkeypatch, owner, name, action):
    original = getattr(owner, name)
    monkeypatch.setattr(owner, name, lambda *args: (original(*args), action(*args))[0])


def test_an_enum_decision(server):
    server.raw("""create type "Out come" as enum ('granted', 'refused')""")
    server.raw(f"""alter table {server.table} alter loan type "Out come" using loan::"Out come" """)
    done = dprevent.clean(server.table, database=server.url, **IN_PLACE)
    assert (
        sum(a != b for a, b in zip(ROWS, server.rows(server.table), strict=True))
        == done.changed
        > 0
    )


def test_the_script_run_by_psql_gives_the_same_table(server, tmp_path):
    script = tmp_path / "repair.sql"
    dprevent.clean(
        server.table, database=server.url, **TERMS, output="cleaned", sql=script, max_changes=300
    )
    for _ in range(2):
        subprocess.run(
            ["psql", "-qX", "-v", "ON_ERROR_STOP=1", "-f", script, server.url], check=True
        )
        assert server.rows(server.table) == server.rows(f"{server.schema}.cleaned") != ROWS


def test_a_change_by_someone_else_stops_the_run(server, monkeypatch):
    deliver = Writer.write_repair

    def late(*arguments):
        server.raw(f"""update {server.table} set amount = '1' where "Id" = 0""")
        return deliver(*arguments)

    monkeypatch.setattr(Writer, "write_repair", late)
    with pytest.raises(dprevent.DpreventError, match="changed during the run"):
        dprevent.clean(server.table, database=server.url, **IN_PLACE)
    assert server.rows(server.table)[1:] == ROWS[1:]
    assert server.tables() == ["t"]


def test_a_killed_connection_leaves_nothing(server, monkeypatch):
    def kill(source, _):
        server.raw(
            f"select pg_terminate_backend({source.engine.connection.info.backend_pid}, 5000)"
        )

    after(monkeypatch, DatabaseSource, "update", kill)
    with pytest.raises(dprevent.DpreventError):
        dprevent.clean(server.table, database=server.url, **IN_PLACE)
    assert server.rows(server.table) == ROWS
    assert server.raw("select relname from pg_class where relname ~ 'dprevent|changes'") == []


def test_a_borrowed_connection_is_left_as_it_was(server):
    with psycopg.connect(server.url) as con:
        dprevent.audit(server.table, con=con, **TERMS)
        assert con.info.transaction_status.name == "IDLE"
        con.execute("create table mine (n int)")
        with pytest.raises(dprevent.DpreventError, match="no value"):
            dprevent.audit(server.table, con=con, **TERMS | {"protected": "sex=X"})
        assert dprevent.clean(server.table, con=con, **IN_PLACE).changed
        assert con.execute("select count(*), current_setting('jit') from mine").fetchall() == [
            (0, "on")
        ]
        assert server.rows(server.table) == ROWS
        con.rollback()
    assert server.tables() == ["t"]


def test_two_jobs_at_once(server):
    other = server.make("u", COLUMNS, ROWS)

    def job(table):
        try:
            return dprevent.clean(table, database=server.url, **IN_PLACE).changed
        except dprevent.DpreventError as error:
            assert "changed during the run" in str(error)
            return 0

    with ThreadPoolExecutor(3) as pool:
        first, second, alone = pool.map(job, [server.table, server.table, other])
    assert sorted([first, second]) == [0, alone]
    assert server.rows(server.table) == server.rows(other) != ROWS


def test_an_audit_needs_only_to_read(server):
    role = f"reader_{server.schema}"
    server.raw(
        f"create role {role}; grant usage on schema {server.schema} to {role}; grant select on {server.table} to {role}"
    )
    server.raw(f"set role {role}")
    assert dprevent.audit(server.table, con=server.con, **TERMS).direct
    server.raw(f"reset role; drop owned by {role}; drop role {role}")


@pytest.mark.parametrize(
    "form",
    [
        "{user}:hunter2@{host}/missing",
        "{user}:hunter2%zz@{host}/x",
        "{user}:a@hunter2@{host}/x",
        "{user}:hunter2@{host}/{name}",
    ],
)
def test_a_password_never_shows(form, server, cli, tmp_path):
    info = server.con.info
    url = "postgresql://" + form.format(
        user=info.user, host=f"{info.host}:{info.port}", name=info.dbname
    )
    saved = tmp_path / "terms.toml"
    run = cli(
        "audit",
        server.table,
        "--database",
        url,
        "--adverse",
        "loan=refused",
        "--protected",
        "sex=F",
        "--context",
        "order",
        "--json",
        "--show-sql",
        "--save-config",
        saved,
    )
    assert run.exit_code == (1 if form.endswith("{name}") else 2)
    assert "hunter2" not in run.stdout + run.stderr + (saved.read_text() if saved.exists() else "")


def test_the_nightly_job(server):
    environment = {
        **os.environ,
        "WAREHOUSE": server.url,
        "PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}",
    }
    server.raw(
        "create table loans (application_id text, sex text, origin text, age int, postcode int, employment text, income int, credit_history text, purpose text, amount int, loan text)"
    )
    with server.con.cursor().copy("copy loans from stdin csv header") as copy:
        copy.write((ROOT / "examples/loans.csv").read_bytes())
    said = [
        subprocess.check_output(
            ["sh", ROOT / "examples/nightly/job.sh"], env=environment, text=True
        )
        for _ in range(2)
    ]
    assert [text.splitlines()[-1] for text in said] == ["Cleaned.", "Nothing to do."]


def test_unlimited_numerics_and_json(server):
    table = f"{server.schema}.odd"
    server.raw(f"""create table {table} as select ("Id" + 0.00001)::numeric as id, "Sex", "order", '{{}}'::json as j,
        case loan when 'refused' then 0.12345 else 0.98765 end as loan from {server.table}""")
    original, terms = server.rows(table), {"database": server.url, "adverse": "loan<0.5"}
    done = dprevent.clean(table, **IN_PLACE | terms)
    assert {str(row[4]) for row in server.rows(table)} == {"0.12345", "0.98765"}
    assert dprevent.compare(table, table, **TERMS | terms).changed == 0
    assert (
        dprevent.undo(table, database=server.url, changes=done.written[0]).restored
        == done.changed
        > 0
    )
    assert server.rows(table) == original


def test_a_trigger_that_cancels_the_change(server):
    server.raw(
        "create function keep() returns trigger language plpgsql as 'begin new.loan = old.loan; return new; end'"
    )
    server.raw(
        f"create trigger keep before update on {server.table} for each row execute function keep()"
    )
    with pytest.raises(dprevent.DpreventError, match="did not keep the new values"):
        dprevent.clean(server.table, database=server.url, **IN_PLACE)
    assert server.tables() == ["t"]
