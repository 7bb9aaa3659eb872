"""Spark with executors in processes of their own, so nothing can lean on the driver's memory or disk."""

import subprocess
import sys

from helpers import ROOT

JOB = """
import pathlib, sys, dprevent, warehouses
sys.path.append("engines")
from test_engines import COLUMNS, ROWS
spark = warehouses.Warehouse("spark", warehouses.spark_session(pathlib.Path(sys.argv[1]), "local-cluster[2,1,1024]"))
options = dict(adverse="loan=refused", protected="sex=F", context="order", key="id", max_changes=300, output="cleaned")
results = []
for warehouse in (spark, warehouses.duck()):
    dprevent.clean(warehouse.make("t", COLUMNS, ROWS), con=warehouse.con, **options)
    results.append(warehouse.rows(f"{warehouse.schema}.cleaned"))
assert results[0] == results[1] != ROWS
print("executors", spark.con.sparkContext._jsc.sc().getExecutorMemoryStatus().size() - 1)
"""


def test_clean_on_a_local_cluster(optional, tmp_path, monkeypatch):
    monkeypatch.setenv("SPARK_HOME", optional("pyspark").__path__[0])
    monkeypatch.setenv("SPARK_SCALA_VERSION", "2.13")
    monkeypatch.setenv("SPARK_WORKER_DIR", str(tmp_path / "work"))
    run = subprocess.run(
        [sys.executable, "-c", JOB, tmp_path], cwd=ROOT / "tests", capture_output=True, text=True
    )
    assert run.stdout.endswith("executors 2\n"), run.stderr[-3000:]
