"""Logs that version 0.2.0 wrote still undo, and no log depends on the time zone."""

import os
import shutil
import subprocess
import sys

import duckdb
import log_samples
import pyarrow.parquet as pq
import pytest
from helpers import ROOT

import dprevent


@pytest.fixture
def logs(tmp_path):
    return shutil.copytree(ROOT / "tests/formats/logs_1", tmp_path / "logs")


def run_in_zone(zone, *arguments):
    command = [sys.executable, "-c", "from dprevent.cli import main; main()", *map(str, arguments)]
    done = subprocess.run(command, env=os.environ | {"TZ": zone}, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def test_delimited_text(logs):
    dprevent.undo(logs / "text.csv", changes=logs / "text.csv.changes.csv")
    assert (logs / "text.csv").read_bytes() == log_samples.text()


def test_a_parquet_file_and_a_parquet_log(logs):
    assert not pq.read_table(logs / "plain.parquet").equals(log_samples.plain())
    dprevent.undo(logs / "plain.parquet", changes=logs / "plain.changes.parquet")
    assert pq.read_table(logs / "plain.parquet").equals(log_samples.plain())


def test_a_folder(logs):
    dprevent.undo(logs / "folder", changes=logs / "folder.changes.csv")
    assert pq.read_table(logs / "folder").to_pylist() == log_samples.plain().to_pylist()


@pytest.mark.parametrize("name", ["frame", "nested_frame"])
def test_a_frame(logs, name):
    cleaned = pq.read_table(logs / f"{name}.parquet")
    restored = dprevent.undo(cleaned, changes=logs / f"{name}.changes.csv").table
    assert restored["y"] == log_samples.plain()["y"] != cleaned["y"]


@pytest.mark.parametrize("name", ["keyed", "numbered", "nested"])
def test_a_database_table(logs, name):
    con = duckdb.connect()
    con.execute("set TimeZone = 'Asia/Tokyo'")
    for path in (logs / "database").iterdir():
        con.read_parquet(str(path)).create(path.stem)
    log = logs / "nested_table.changes.csv" if name == "nested" else f"{name}_changes"
    dprevent.undo(name, con=con, changes=log)
    assert (
        con.sql(f"select y from {name} order by id").to_arrow_table()["y"]
        == log_samples.plain()["y"]
    )
    assert con.sql("select current_setting('TimeZone')").fetchall() == [("Asia/Tokyo",)]


@pytest.mark.parametrize(
    ("name", "zone"), [("nested_utc", "Asia/Kolkata"), ("nested_new_york", "America/New_York")]
)
def test_nested_instants(logs, name, zone):
    path = logs / f"{name}.parquet"
    run_in_zone(zone, "undo", path, "--changes", f"{path}.changes.csv")
    assert pq.read_table(path).to_pylist() == log_samples.nested().to_pylist()


def test_a_new_log_undoes_in_another_zone(tmp_path):
    path = tmp_path / "t.parquet"
    pq.write_table(log_samples.nested(), path)
    terms = ["--adverse=y=no", "--protected=sex=F", "--min-support=5", "--max-changes=100%"]
    run_in_zone("America/New_York", "clean", path, "--in-place", "--context=dept", *terms)
    assert pq.read_table(path)["y"] != log_samples.plain()["y"]
    run_in_zone("Asia/Kolkata", "undo", path, "--changes", f"{path}.changes.csv")
    assert pq.read_table(path).to_pylist() == log_samples.nested().to_pylist()
