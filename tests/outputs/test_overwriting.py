"""Which existing files a command may replace."""

import duckdb
import pytest
from helpers import LOAN_TERMS

import dprevent

TERMS = {**LOAN_TERMS, "max_context": 1}


@pytest.mark.parametrize("name", ["f.csv", "f.tsv", "f.csv.gz", "f.parquet"])
def test_an_audit_replaces_its_own_findings(name, loans, tmp_path):
    dprevent.audit(loans, **TERMS, findings=tmp_path / name)
    first = (tmp_path / name).read_bytes()
    dprevent.audit(loans, **TERMS, alpha=1.05, findings=tmp_path / name)
    assert (tmp_path / name).read_bytes() != first


def test_no_command_overwrites_the_log_of_a_change_in_place(loans, tmp_path):
    log = tmp_path / "log.csv"
    dprevent.clean(loans, **TERMS, in_place=True, changes=log)
    kept = log.read_bytes()
    with pytest.raises(dprevent.DpreventError, match="needed to undo"):
        dprevent.audit(loans, **TERMS, findings=log, force=True)
    with pytest.raises(dprevent.DpreventError, match="needed to undo"):
        dprevent.anonymize(loans, quasi="age", output=log, force=True)
    assert log.read_bytes() == kept


def test_looking_at_a_file_leaves_the_callers_transaction_alone(loans, tmp_path):
    other = tmp_path / "other.parquet"
    other.write_bytes(b"\xff\x00 no table")
    con = duckdb.connect()
    con.execute(f"begin; create table t as from '{loans}'")
    dprevent.audit("t", con=con, **TERMS, findings=other, force=True)
    con.execute("commit")
    assert con.sql("select count(*) from t").fetchall()[0][0] > 0
    assert other.read_bytes().startswith(b"PAR1")
