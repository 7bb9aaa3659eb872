"""A DuckDB table as the source."""

import duckdb
import pytest
from helpers import LOAN_TERMS, LOANS

import dprevent
from dprevent.outputs.writer import Writer


@pytest.fixture
def database(tmp_path):
    path = tmp_path / "bank.duckdb"
    with duckdb.connect(path) as con:
        con.execute(f"""create schema mart; create table mart."Loans" as from '{LOANS}'""")
        con.execute("delete from mart.loans where application_id like '%77'")
    return path


def contents(con):
    return con.sql("from mart.loans order by application_id").fetchall()


@pytest.mark.parametrize("key", ["application_id", None])
def test_clean_in_place_and_undo(key, database):
    with duckdb.connect(database) as con:
        original = contents(con)
    done = dprevent.clean("mart.loans", database=database, key=key, in_place=True, **LOAN_TERMS)
    with duckdb.connect(database) as con:
        assert sum(a != b for a, b in zip(original, contents(con), strict=True)) == done.changed > 0
    assert dprevent.audit("mart.loans", database=database, **LOAN_TERMS).exit_code == 0
    assert (
        dprevent.undo("mart.loans", database=database, changes=done.written[0]).restored
        == done.changed
    )
    with duckdb.connect(database) as con:
        assert contents(con) == original


def test_a_failure_after_the_updates_leaves_the_table_as_it_was(database, tmp_path, monkeypatch):
    def fail(*_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("os.fsync", fail)
    with duckdb.connect(database) as con:
        original = contents(con)
        with pytest.raises(dprevent.DpreventError, match="No space"):
            dprevent.clean(
                "mart.loans", con=con, in_place=True, changes=tmp_path / "log.csv", **LOAN_TERMS
            )
        assert contents(con) == original
        assert con.sql("select table_name from information_schema.tables").fetchall() == [
            ("Loans",)
        ]


def test_the_commit_stays_with_the_owner_of_a_transaction(database, tmp_path):
    with duckdb.connect(database) as con:
        original = contents(con)
        con.begin()
        options = {"key": "application_id", "changes": tmp_path / "log.csv", **LOAN_TERMS}
        dprevent.clean("mart.loans", con=con, in_place=True, **options)
        assert contents(con) != original
        con.rollback()
        assert contents(con) == original


def test_an_unknown_table_lists_the_others(database):
    with pytest.raises(dprevent.DpreventError, match=r"The tables are 'mart\.Loans'"):
        dprevent.audit("loans; drop table x", database=database, **LOAN_TERMS)


def test_undo_refuses_another_table(database):
    done = dprevent.clean(
        "mart.loans", database=database, key="application_id", in_place=True, **LOAN_TERMS
    )
    with duckdb.connect(database) as con:
        con.execute("create table other as select * replace ('granted' as loan) from mart.loans")
    with pytest.raises(dprevent.DpreventError, match="describes mart.Loans, not main.other"):
        dprevent.undo("other", database=database, changes=done.written[0])


def test_a_change_by_someone_else_stops_the_run(database, monkeypatch):
    deliver = Writer.write_repair
    with duckdb.connect(database) as con:

        def late(*arguments):
            con.cursor().execute("update mart.loans set age = 99 where application_id = 'A00001'")
            return deliver(*arguments)

        original = contents(con)
        monkeypatch.setattr(Writer, "write_repair", late)
        with pytest.raises(dprevent.DpreventError, match="changed during the run"):
            dprevent.clean("mart.loans", con=con, key="application_id", in_place=True, **LOAN_TERMS)
        assert contents(con)[1:] == original[1:]


def test_an_exported_audit_never_passes_by_misreading_the_decisions(tmp_path):
    source, query = tmp_path / "t.csv", tmp_path / "q.sql"
    source.write_text(LOANS.read_text().replace("refused", "no").replace("granted", "yes"))
    found = dprevent.audit(source, adverse="loan=no", protected="sex", max_context=1, sql=query)
    con = duckdb.connect()
    con.execute(f"create table t as from '{source}'")
    assert con.sql("select typeof(loan) from t").fetchall()[0] == ("BOOLEAN",)
    assert len(con.sql(query.read_text()).fetchall()) == found.direct + found.indirect > 0
    con.execute(f"create or replace table t as from '{LOANS}'")
    with pytest.raises(duckdb.Error, match="no decision is adverse"):
        con.sql(query.read_text()).fetchall()
