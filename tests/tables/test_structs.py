"""The fields of a struct are columns, and a cleaned table keeps its struct."""

import duckdb
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from log_samples import TERMS, plain

import dprevent

NESTED = TERMS | {"protected": "applicant.sex=F"}
ROLES = {"quasi": ["applicant.sex", "applicant.job.dept"], "k": 5}


def nested():
    rows = [
        {
            "id": row["id"],
            "applicant": {"sex": row["sex"], "job": {"dept": row["dept"]}, "name": f"n{row['id']}"},
            "y": row["y"],
        }
        for row in plain().to_pylist()
    ]
    return pa.Table.from_pylist([*rows, {"id": 61, "applicant": None, "y": None}])


def decisions_of_the_flat_repair(**options):
    return [*dprevent.clean(plain(), key="id", **TERMS, **options).table["y"].to_pylist(), None]


@pytest.fixture(params=["parquet", "arrow", "pandas", "polars", "duckdb"])
def source(request, tmp_path):
    table = nested()
    if request.param == "parquet":
        pq.write_table(table, tmp_path / "t.parquet")
        return tmp_path / "t.parquet", {}
    if request.param == "duckdb":
        con = duckdb.connect()
        con.from_arrow(table).create("t")
        return "t", {"con": con}
    frames = {"arrow": table, "pandas": table.to_pandas(), "polars": pl.from_arrow(table)}
    return frames[request.param], {}


def test_a_cleaned_table_keeps_its_struct(source, tmp_path):
    table, options = source
    output = tmp_path / "out.parquet"
    done = dprevent.clean(table, output=output, key="id", **NESTED, **options)
    assert done.before.direct == 2  # in the whole table, and in department a
    cleaned = pq.read_table(output)
    assert cleaned.column_names == ["id", "applicant", "y"]
    assert cleaned["applicant"].to_pylist() == nested()["applicant"].to_pylist()
    assert cleaned["y"].to_pylist() == decisions_of_the_flat_repair()


def test_anonymize_writes_only_the_named_fields(source, tmp_path):
    table, options = source
    output = tmp_path / "out.parquet"
    done = dprevent.anonymize(table, output=output, keep="y", **ROLES, **options)
    assert pq.read_schema(output).names == ["applicant.sex", "applicant.job.dept", "y"]
    assert done.left_out == ("id", "applicant.name")
    with pytest.raises(dprevent.DpreventError, match="no column 'applicant'.*applicant.name"):
        dprevent.anonymize(table, output=tmp_path / "o.csv", keep="applicant", **ROLES, **options)


def test_in_place_and_back(tmp_path):
    path = tmp_path / "t.parquet"
    pq.write_table(nested(), path)
    dprevent.clean(path, in_place=True, key="id", **NESTED)
    assert pq.read_table(path)["y"].to_pylist() == decisions_of_the_flat_repair()
    dprevent.undo(path, changes=f"{path}.changes.csv")
    assert pq.read_table(path).equals(nested())


def test_a_decision_in_a_struct_is_audited_but_not_changed():
    table = plain().append_column("case", plain().select(["y"]).to_struct_array()).drop_columns("y")
    flat = dprevent.audit(plain(), adverse="y=no", protected="sex=F")
    assert dprevent.audit(table, adverse="case.y=no", protected="sex=F").direct == flat.direct > 0
    with pytest.raises(dprevent.DpreventError, match="would change 'case.y'"):
        dprevent.clean(table, **TERMS | {"adverse": "case.y=no"})


def test_methods_that_reshape():
    weighed = dprevent.clean(nested(), method="reweigh", **NESTED).table
    assert weighed.drop_columns("weight").equals(nested())
    with pytest.raises(dprevent.DpreventError, match="would drop 'applicant.sex'"):
        dprevent.clean(nested(), method="suppress", **NESTED)


def test_the_exported_audit_reaches_into_the_struct(tmp_path):
    con = duckdb.connect()
    con.from_arrow(nested()).create("t")
    terms = {"adverse": "y=no", "protected": "applicant.sex=F"}
    found = dprevent.audit("t", con=con, sql=tmp_path / "audit.sql", **terms)
    kinds = [row[0] for row in con.sql((tmp_path / "audit.sql").read_text()).fetchall()]
    assert (sorted(kinds), found.direct) == (["direct", "direct", "four-fifths"], 2)


@pytest.mark.xdist_group("spark")
def test_spark(spark, tmp_path):
    pq.write_table(nested(), tmp_path / "t.parquet")
    spark.read.parquet(str(tmp_path / "t.parquet")).createOrReplaceTempView("t")
    quick = {"max_context": 1, "all_findings": True}
    terms = {**NESTED, **quick, "context": "applicant.job.dept"}
    done = dprevent.clean("t", con=spark, key="id", output="cleaned", **terms)
    rows = [row.asDict(True) for row in spark.table("cleaned").orderBy("id").collect()]
    assert done.before.direct == 2  # in the whole table, and in department a
    assert [row["applicant"] for row in rows] == nested()["applicant"].to_pylist()
    assert [row["y"] for row in rows] == decisions_of_the_flat_repair(**quick)


def test_compare_sees_the_fields():
    cleaned = dprevent.clean(nested(), **NESTED)
    terms = {name: NESTED[name] for name in ("adverse", "protected", "min_support")}
    assert dprevent.compare(nested(), cleaned.table, **terms).changed == cleaned.changed > 0


def test_a_release_holds_only_the_named_fields(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    waits = pa.array(range(61), pa.duration("s"))
    pq.write_table(nested().append_column("wait", waits), "t.parquet")
    (tmp_path / "policy.toml").write_text(
        'levels = [{ name = "staff", k = 5 }]\n[tables.t]\nsource = "t.parquet"\n'
        'quasi = ["applicant.sex"]\nsensitive = ["y"]\nkeep = ["wait"]\n'
    )
    dprevent.publish("policy.toml", store="store")
    key = dprevent.keygen(output="lab.key").public_key
    dprevent.agent_add("lab", level="staff", public_key=key, store="store")
    dprevent.release("t", agent="lab", store="store", output="t.age")
    dprevent.open("t.age", identity="lab.key", output="out.parquet")
    released = pq.read_table("out.parquet")
    assert released.column_names == ["applicant.sex", "y", "wait"]
    assert released["wait"].combine_chunks().sort() == waits
