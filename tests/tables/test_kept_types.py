"""A column that is only carried along keeps its type and values, or is refused by name."""

from decimal import Decimal

import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from helpers import read_csv
from log_samples import TERMS, plain

import dprevent

COUNTS = [1000 * n for n in range(60)]
KEPT = {
    "seconds": pa.array(COUNTS, pa.duration("s")),
    "nanoseconds": pa.array(COUNTS, pa.duration("ns")),
    "paris": pa.array([n + 1 for n in COUNTS], pa.timestamp("ns", "Europe/Paris")),
    "milliseconds": pa.array(COUNTS, pa.timestamp("ms")),
    "clock": pa.array(COUNTS, pa.time32("ms")),
    "half": pa.array(range(60), pa.float32()).cast(pa.float16()),
    "code": pa.array([b"%02d" % n for n in range(60)], pa.binary(2)),
    "narrow": pa.array(map(Decimal, COUNTS), pa.decimal256(20, 2)),
    "pair": pa.array([[n, n] for n in COUNTS], pa.list_(pa.int32(), 2)),
}
WIDE = pa.array([Decimal(10**45 + n) for n in range(60)], pa.decimal256(50, 0))


def table_with(**columns):
    return pa.table(dict(zip(plain().column_names, plain().columns, strict=True)) | columns)


def anonymized(source, names, **options):
    return dprevent.anonymize(source, quasi="dept", keep=["id", *names], **options).table


def test_parquet(tmp_path):
    columns = KEPT | {
        "waits": pa.array([[n] for n in COUNTS], pa.list_(pa.duration("ms"))),
    }
    (tmp_path / "in").mkdir()
    pq.write_table(table_with(**columns), tmp_path / "in/t.parquet")
    anonymized(tmp_path / "in/t.parquet", columns, output=tmp_path / "a.parquet")
    dprevent.clean(tmp_path / "in", output=tmp_path / "c.parquet", context="dept", **TERMS)
    for name in ("a.parquet", "c.parquet"):
        written = pq.read_table(tmp_path / name).sort_by("id")
        assert written.select(list(columns)).equals(pa.table(columns))


def test_frames(tmp_path):
    result = anonymized(table_with(**KEPT), KEPT, output=tmp_path / "a.parquet")
    for table in (result, pq.read_table(tmp_path / "a.parquet")):
        assert table.sort_by("id").select(list(KEPT)).equals(pa.table(KEPT))
    names = ["nanoseconds", "paris"]
    table = table_with(**KEPT)
    frame = pl.from_arrow(table.select(["id", "dept", *names]))
    assert anonymized(frame, names).sort("id").select(names).equals(frame.select(names))
    frame = table.to_pandas()
    result = anonymized(frame, names).sort_values("id", ignore_index=True)
    pd.testing.assert_frame_equal(result[names], frame[names])


def test_a_reshaped_frame_keeps_its_views():
    table = table_with(sex=plain()["sex"].cast(pa.string_view()))
    weighed = dprevent.clean(table, method="reweigh", **TERMS).table
    assert weighed.drop_columns("weight").equals(table)


def test_a_duration_has_its_unit_in_text(tmp_path):
    pq.write_table(table_with(wait=KEPT["seconds"]), tmp_path / "t.parquet")
    anonymized(tmp_path / "t.parquet", ["wait"], output=tmp_path / "a.csv")
    assert {row["wait"] for row in read_csv(tmp_path / "a.csv")} == {f"{n} s" for n in COUNTS}


@pytest.mark.parametrize("output", ["out.csv", "out.parquet"])
def test_a_wide_decimal_is_refused_only_where_it_would_be_written(tmp_path, output):
    pq.write_table(table_with(wide=WIDE), tmp_path / "t.parquet")
    with pytest.raises(dprevent.DpreventError, match="'wide' is of the type decimal256"):
        anonymized(tmp_path / "t.parquet", ["wide"], output=tmp_path / output)
    assert len(list(tmp_path.iterdir())) == 1
    anonymized(tmp_path / "t.parquet", [], output=tmp_path / output)


@pytest.mark.parametrize("values", [WIDE, pa.array(range(60), pa.duration("ns"))])
def test_a_frame_names_the_column_that_would_be_altered(values):
    with pytest.raises(dprevent.DpreventError, match="'odd' is of the type"):
        anonymized(table_with(odd=values), ["odd"])
