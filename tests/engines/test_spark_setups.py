"""Spark sessions that are set up in other ways, and columns that Spark cannot compare."""

import json
import socket
import subprocess
import sys

import pytest
import warehouses
from helpers import findings_of, write_csv
from test_engines import COLUMNS, ROWS, TERMS, numbers, rounded

import dprevent

pytestmark = pytest.mark.xdist_group("spark")
ODD_SETTINGS = {
    "spark.sql.session.timeZone": "Pacific/Kiritimati",
    "spark.sql.ansi.enabled": "false",
    "spark.sql.caseSensitive": "true",
    "spark.sql.parser.escapedStringLiterals": "true",
    "spark.sql.groupByOrdinal": "false",
}


@pytest.fixture(scope="module")
def spark(optional, tmp_path_factory):
    """One session, which also serves Spark Connect on loopback."""
    optional("pyspark")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = str(free.getsockname()[1])
    connect = {
        "spark.plugins": "org.apache.spark.sql.connect.SparkConnectPlugin",
        "spark.connect.grpc.binding.address": "127.0.0.1",
        "spark.connect.grpc.binding.port": port,
    }
    session = warehouses.spark_session(
        tmp_path_factory.mktemp("spark"), "local[2]", connect | warehouses.WITHOUT_COMPILING
    )
    yield session
    session.stop()


def test_odd_settings_and_a_map(spark, tmp_path):
    warehouse = warehouses.Warehouse("spark", spark)
    plain, table = warehouse.make("plain", COLUMNS, ROWS), f"{warehouse.schema}.t"
    warehouse.raw(f"""create table {table} as select Id, Sex, `order`, loan, map('k', Id) as tags,
        timestamp_seconds(1577880000 + Id % 40 * 86400) as applied from {plain}""")
    rows = [
        {"Id": n, "Sex": sex, "order": area, "loan": loan, "applied": day}
        for n, sex, area, loan, day in warehouse.raw(
            f"select Id, Sex, `order`, loan, date_add(date '2020-01-01', Id % 40) from {table}"
        )
    ]
    file, terms = write_csv(tmp_path / "t.csv", rows), {**TERMS, "key": "id", "max_context": 1}
    con = spark.newSession()
    for name, value in ODD_SETTINGS.items():
        con.conf.set(name, value)
    before, expected = con.conf.getAll, findings_of(file, tmp_path, **terms)
    assert any("applied" in key[2] for key in expected)
    assert numbers(findings_of(table, tmp_path, con=con, **terms)) == rounded(expected)
    terms |= {"context": "order", "max_changes": 300}
    done = dprevent.clean(table, con=con, output="cleaned", **terms)
    assert done.changed == dprevent.clean(file, dry_run=True, **terms).changed > 0
    assert [row[4] for row in warehouse.rows(done.written[-1])] == [{"k": r[0]} for r in ROWS]
    with pytest.raises(dprevent.DpreventError, match="no table"):
        dprevent.audit("absent", con=con, **TERMS)
    assert con.conf.getAll == before


def test_spark_connect(spark, optional, tmp_path):
    optional("grpc")
    rows = [{"id": n, "sex": sex, "area": area, "loan": loan} for n, sex, area, _, loan in ROWS]
    file = write_csv(tmp_path / "t.csv", [row | {"area": row["area"][:1]} for row in rows])
    spark.read.csv(str(file), header=True).write.saveAsTable("t")
    port = spark.sparkContext.getConf().get("spark.connect.grpc.binding.port")
    terms = ["--adverse", "loan=refused", "--protected", "sex=F", "--key", "id"]
    terms += ["--max-context", "1", "--all-findings", "--max-changes", "300"]
    terms += ["--database", f"sc://127.0.0.1:{port}", "-o", "cleaned"]
    run = subprocess.run(
        [sys.executable, "-m", "dprevent", "clean", "t", *terms, "--json"],
        capture_output=True,
        text=True,
    )
    assert run.returncode == 0, run.stderr
    quick = {"max_context": 1, "all_findings": True, "max_changes": 300}
    expected = dprevent.clean(
        file, adverse="loan=refused", protected="sex=F", key="id", dry_run=True, **quick
    )
    assert json.loads(run.stdout)["changed"] == expected.changed > 0
