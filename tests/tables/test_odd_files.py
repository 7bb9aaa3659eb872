"""Files in other formats, rare types, long names and closed pipes."""

import bz2
import gzip
import lzma
import os
import random
import subprocess
import sys

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from log_samples import TERMS, plain, text
from pyarrow import feather, orc

import dprevent

AUDIT = ["--adverse", "y=no", "--protected", "sex=F"]
ARFF = b"% about sex and y\n\n@RELATION t\n@attribute sex {F,M}\n@attribute y {no}\n@data\nF,no\n"
WRITERS = [
    ("Stata", lambda path: plain().to_pandas().to_stata(path, version=114)),
    ("Stata", lambda path: plain().to_pandas().to_stata(path, version=118)),
    ("ORC", lambda path: orc.write_table(plain(), path)),
    ("Arrow", lambda path: feather.write_feather(plain(), path)),
    ("pickle", lambda path: plain().to_pandas().to_pickle(path)),
    ("zstd", lambda path: path.write_bytes(pa.compress(text(), "zstd", asbytes=True))),
    ("bzip2", lambda path: path.write_bytes(bz2.compress(text()))),
    ("xz", lambda path: path.write_bytes(lzma.compress(text()))),
    ("SPSS", lambda path: path.write_bytes(b"$FL2@(#) IBM SPSS STATISTICS" + bytes(99))),
    ("SAS", lambda path: path.write_bytes(bytes(12) + b"\xc2\xea\x81\x60" + bytes(99))),
    ("SAS", lambda path: path.write_bytes(b"HEADER RECORD*******LIBRARY HEADER RECORD!!!!!!!")),
    ("ARFF", lambda path: path.write_bytes(ARFF)),
    ("ARFF", lambda path: path.write_bytes(gzip.compress(ARFF))),
    ("binary", lambda path: path.write_bytes(random.Random(0).randbytes(3000))),
]


@pytest.mark.parametrize(("name", "write"), WRITERS)
def test_another_format_is_named_in_one_line(tmp_path, cli, monkeypatch, name, write):
    monkeypatch.chdir(tmp_path)
    write(tmp_path / "t.data")
    done = cli("audit", "t.data", *AUDIT)
    assert done.exit_code == 2
    assert name in done.stderr and done.stderr.count("\n") == 1 and len(done.stderr) < 120


@pytest.mark.parametrize(
    ("encoding", "options"),
    [("utf-16", {}), ("utf-32", {}), ("utf-16-be", {"encoding": "utf-16-be"}), ("utf-8", {})],
)
def test_text_is_not_taken_for_binary(tmp_path, encoding, options):
    path = tmp_path / "t.csv"
    path.write_text("ORCID,sex,y\n" + "a,F,no\nb,M,yes\n" * 10, encoding)
    assert dprevent.audit(path, adverse="y=no", protected="sex=F", **options).rows == 20


def test_views_and_nanoseconds_are_cleaned_in_place(tmp_path):
    path, table = tmp_path / "t.parquet", plain()
    instants = [1_700_000_000_123_456_789 + n * 10**15 for n in range(len(table))]
    table = table.set_column(3, "y", table["y"].cast(pa.string_view())).append_column(
        "at", pa.array(instants, pa.timestamp("ns", "Europe/Paris"))
    )
    pq.write_table(table, path)
    done = dprevent.clean(path, in_place=True, **TERMS)
    cleaned = pq.read_table(path)
    assert cleaned.schema == table.schema and cleaned["at"] == table["at"]
    assert cleaned["y"].to_pylist().count("no") == 30 - done.changed < 30
    dprevent.undo(path, changes=f"{path}.changes.csv")
    assert pq.read_table(path).equals(table)


@pytest.mark.parametrize("name", ["贷" * 82 + ".csv", "a" * 251 + ".csv", "é" * 125 + "a.csv"])
def test_the_longest_names(tmp_path, name):
    path = tmp_path / name
    path.write_bytes(text())
    log, _ = dprevent.clean(path, in_place=True, **TERMS).written
    assert log.endswith(".changes.csv") and path.read_bytes() != text()
    dprevent.undo(path, changes=log)
    assert path.read_bytes() == text() and len(list(tmp_path.iterdir())) == 2


@pytest.mark.parametrize(
    ("options", "code"), [(["--show-sql"], 0), (["--json"], 1), (["--help"], 0)]
)
def test_a_closed_pipe_keeps_the_exit_code(tmp_path, options, code):
    path = tmp_path / "t.csv"
    rows = "F,a,no\nM,a,yes\nF,a,yes\nM,a,no\n" * 500 + "F,a,no\nM,a,yes\n" * 900 * code
    path.write_text("sex,dept,y\n" + rows)
    reader, writer = os.pipe()
    os.close(reader)
    program = [sys.executable, "-c", "from dprevent.cli import main; main()"]
    done = subprocess.run([*program, "audit", path, *AUDIT, *options], stdout=writer, stderr=writer)
    os.close(writer)
    assert done.returncode == code
