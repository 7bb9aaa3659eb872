"""Data frames come back as the same kind of object, and the caller's is untouched."""

import duckdb
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from helpers import LOAN_TERMS, LOANS, read_csv

import dprevent

TERMS = {**LOAN_TERMS, "key": "application_id", "max_context": 1}


@pytest.fixture(scope="module")
def expected(tmp_path_factory):
    output = tmp_path_factory.mktemp("frames") / "o.csv"
    dprevent.clean(LOANS, **TERMS, output=output)
    return [row["loan"] for row in read_csv(output)]


@pytest.mark.parametrize("dtype", ["category", "string", "object"])
def test_pandas(dtype, expected, tmp_path):
    frame = pd.read_csv(LOANS, dtype={"loan": dtype, "age": "Int16"})
    frame.index = pd.MultiIndex.from_arrays([frame["purpose"], frame["age"]], names=["p", "a"])
    frame[7] = pd.Series([1, "mixed"] * 3000, dtype=object).to_numpy() if dtype == "object" else 0
    original = frame.copy()
    done = dprevent.clean(frame, **TERMS, ignore="7", changes=tmp_path / "log.csv")
    pd.testing.assert_frame_equal(frame, original)
    pd.testing.assert_frame_equal(done.table.drop(columns="loan"), frame.drop(columns="loan"))
    assert done.table["loan"].dtype == frame["loan"].dtype
    assert list(done.table["loan"]) == expected
    pd.testing.assert_frame_equal(
        dprevent.undo(done.table, changes=tmp_path / "log.csv").table, frame
    )
    assert dprevent.compare(frame, done.table, **TERMS, ignore="7").changed == done.changed


@pytest.mark.parametrize("dtype", [pl.String, pl.Categorical, pl.Enum(["refused", "granted"])])
def test_polars(dtype, expected):
    frame = pl.read_csv(LOANS).cast({"loan": dtype})
    original = frame.clone()
    table = dprevent.clean(frame, **TERMS).table
    assert frame.equals(original)
    assert (table.schema, table["loan"].to_list()) == (frame.schema, expected)


def test_arrow(expected):
    frame = pa.Table.from_pandas(pd.read_csv(LOANS, dtype={"loan": "category"}))
    table = dprevent.clean(frame, **TERMS).table
    assert table.schema.equals(frame.schema, check_metadata=True)
    assert table["loan"].to_pylist() == expected


def test_a_relation_and_a_view(expected):
    con = duckdb.connect()
    con.execute(
        f"create view v as select * replace (loan::enum('refused', 'granted') as loan) from '{LOANS}'"
    )
    relation = con.view("v")
    cleaned = dprevent.clean(relation, **TERMS, con=con).table
    assert cleaned.types == relation.types
    assert [loan for (loan,) in con.sql("select loan from cleaned").fetchall()] == expected
    dprevent.clean("v", **TERMS, con=con, output="copy")
    assert [
        loan for (loan,) in con.sql("select loan from copy order by application_id").fetchall()
    ] == expected
    assert con.sql("show tables").fetchall() == [("copy",), ("v",)]


@pytest.mark.parametrize(
    "read", [pd.read_csv, pl.read_csv, lambda path: pa.Table.from_pandas(pd.read_csv(path))]
)
def test_reshaping_methods(read):
    frame = read(LOANS)
    weighed, narrowed, sampled = (
        dprevent.clean(frame, **TERMS, method=m).table for m in ("reweigh", "suppress", "resample")
    )
    assert {type(weighed), type(narrowed), type(sampled)} == {type(frame)}
    assert (weighed.shape, narrowed.shape) == ((6000, 12), (6000, 8))
    assert dprevent.audit(sampled, **LOAN_TERMS, max_context=0).direct == 0


def test_what_is_refused():
    with pytest.raises(dprevent.DpreventError, match="never changed in place"):
        dprevent.clean(pd.read_csv(LOANS), **TERMS, in_place=True)
    with pytest.raises(dprevent.DpreventError, match="not a list"):
        dprevent.audit([1, 2], **TERMS)


def test_unusual_columns(expected):
    frame = pd.read_csv(LOANS)
    frame = frame.assign(
        sparse=pd.arrays.SparseArray([0] * 6000),
        huge=[2**70] * 6000,
        half=pd.Series([1] * 6000, dtype="float16"),
    )
    assert list(dprevent.clean(frame, **TERMS).table["loan"]) == expected
    cut = dprevent.audit(
        frame.assign(age=pd.cut(frame["age"], [0, 40, 99])),
        adverse="loan=refused",
        protected="age",
        max_context=0,
    )
    assert [group.group for group in cut.groups] == ["age=(0, 40]", "age=(40, 99]"]
    views = pl.read_csv(LOANS).to_arrow(compat_level=pl.CompatLevel.newest())
    assert dprevent.clean(views, **TERMS).table["loan"].to_pylist() == expected
    relation = duckdb.sql(f"select *, timetz '10:00:00+02' as t from '{LOANS}'")
    assert dprevent.clean(relation, **TERMS).table.project("t::varchar").fetchall()[0] == (
        "10:00:00+02",
    )
