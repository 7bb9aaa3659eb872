"""No result depends on a borrowed connection's settings, and the connection gets them back."""

import os
import subprocess
import sys

import duckdb
import pytest
from helpers import LOAN_TERMS, LOANS, findings_of

import dprevent

ODD_SETTINGS = [
    "preserve_insertion_order = false",
    "default_order = 'desc'",
    "session default_null_order = 'nulls_first'",
    "default_collation = 'nocase.noaccent'",
    "integer_division = true",
    "global ieee_floating_point_ops = false",
    "TimeZone = 'Pacific/Kiritimati'",
    "Calendar = 'japanese'",
    "preserve_identifier_case = 'uppercase'",
    "dialect_compatibility_mode = 'spark'",
    "arrow_lossless_conversion = true",
]


def settings(con):
    return sorted(con.execute("select name, value, scope from duckdb_settings()").fetchall())


def loans(*changed):
    con = duckdb.connect()
    con.execute(
        f"""create table loans as select *, timestamptz '2020-01-01 12:00:00+00'
        + to_days(cast(age as integer)) as applied from '{LOANS}'"""
    )
    for setting in changed:
        con.execute(f"set {setting}")
    return con


def test_findings_and_repair(tmp_path):
    plain, odd = loans(), loans(*ODD_SETTINGS)
    other = odd.cursor()
    before, terms = (settings(odd), settings(other)), {**LOAN_TERMS, "max_context": 2}
    expected = findings_of("loans", tmp_path, con=plain, **terms)
    assert any("applied" in key[2] for key in expected)
    assert findings_of("loans", tmp_path, con=odd, **terms) == expected
    for con in (plain, odd):
        assert dprevent.clean("loans", con=con, in_place=True, **terms).changed
    rows = "select application_id, loan from loans"
    assert sorted(odd.execute(rows).fetchall()) == sorted(plain.execute(rows).fetchall())
    assert (settings(odd), settings(other)) == before


def test_a_large_frame_keeps_its_order():
    frame = duckdb.sql(
        """select i, if(i % 2 = 0, 'F', 'M') as sex, 'a' || i % 7 as area,
        if(hash(i) % 100 < if(i % 14 = 0, 60, 20), 'no', 'yes') as y from range(600000) as t (i)"""
    ).to_arrow_table(batch_size=20_000)
    terms = {"adverse": "y=no", "protected": "sex=F", "context": "area"}
    con = duckdb.connect(config={"threads": 4, "preserve_insertion_order": False})
    expected = dprevent.clean(frame, **terms)
    assert expected.changed
    assert dprevent.clean(frame, con=con, **terms).table.equals(expected.table)


@pytest.mark.parametrize("aborts", [False, True])
def test_after_an_error_in_the_callers_transaction(aborts):
    con = loans(*ODD_SETTINGS)
    con.execute("create view broken as select *, cast(sex as integer) as n from loans")
    before = settings(con)
    con.execute("begin; create table mine (n integer)")
    with pytest.raises(dprevent.DpreventError):
        dprevent.audit("broken" if aborts else "loans", con=con, adverse="loan=x", protected="sex")
    if aborts:
        with pytest.raises(duckdb.TransactionException, match="aborted"):
            con.execute("select 1")
    else:
        assert con.execute("from mine").fetchall() == []
    con.execute("rollback")
    assert settings(con) == before


def test_locked_settings():
    assert dprevent.audit(
        "loans", con=loans("TimeZone = 'UTC'", "lock_configuration = true"), **LOAN_TERMS
    ).direct
    con = loans("default_order = 'desc'", "lock_configuration = true")
    with pytest.raises(dprevent.DpreventError, match="must have default_order = 'asc'"):
        dprevent.audit("loans", con=con, **LOAN_TERMS)


def test_our_own_connection_ignores_the_machines_zone(tmp_path):
    file = tmp_path / "loans.parquet"
    loans().execute(f"copy loans to '{file}'")
    found = []
    for zone in ("UTC", "Pacific/Kiritimati"):
        terms = ["--adverse", "loan=refused", "--protected", "sex=F", "--context", "applied"]
        terms += ["--alpha", "1.01", "--all-findings"]
        command = [sys.executable, "-m", "dprevent", "audit", file, *terms]
        subprocess.run([*command, "--findings", tmp_path / "f.csv"], env=os.environ | {"TZ": zone})
        found.append((tmp_path / "f.csv").read_text())
    assert "applied" in found[0]
    assert found[0] == found[1]
