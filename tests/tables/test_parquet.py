"""Parquet comes back with everything but the changed cells."""

import datetime
import decimal
import shutil
from pathlib import Path

import duckdb
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from helpers import LOAN_TERMS, LOANS, findings_of, read_csv

import dprevent

ROWS = 400
SEX = ["F", "M"] * (ROWS // 2)
REFUSED = [n % 10 < (7 if n % 2 == 0 else 2) for n in range(ROWS)]
TERMS = {"adverse": "loan=refused", "protected": "sex=F", "max_changes": "100%", "context": []}


def decisions(bad="refused", good="granted"):
    return [bad if refused else good for refused in REFUSED]


def clean_and_undo(path, read, **options):
    original = read(path)
    done = dprevent.clean(path, **TERMS | options, in_place=True)
    cleaned = read(path)
    assert dprevent.undo(path, changes=done.written[0]).restored == done.changed > 0
    return original, cleaned, read(path), done


@pytest.mark.parametrize("codec", ["zstd", "none", "gzip"])
def test_schema_values_codec_and_metadata_survive(codec, tmp_path):
    table = pa.table(
        {
            "half": pa.array(np.arange(ROWS, dtype=np.float16)),
            "nested": [{"a": [n, None], "b": str(n)} for n in range(ROWS)],
            "sex": SEX,
            "loan": decisions(),
            "millis": pa.array(range(ROWS), pa.timestamp("ms", "Europe/Oslo")),
            "huge": pa.array(
                [decimal.Decimal(10**45 + n) for n in range(ROWS)], pa.decimal256(50, 0)
            ),
            "file_row_number": range(ROWS, 0, -1),
        }
    )
    loan = pa.field("loan", pa.string(), nullable=False, metadata={"PARQUET:field_id": "7"})
    table = table.cast(table.schema.set(3, loan).with_metadata({"owner": "risk"}))
    path = tmp_path / "a[1].parquet"
    pq.write_table(table, path, compression=codec, row_group_size=150, write_page_index=True)
    schema = pq.ParquetFile(path).schema

    def read(path):
        file = pq.ParquetFile(path)
        groups = [file.metadata.row_group(n) for n in range(file.num_row_groups)]
        assert file.schema.equals(schema)
        assert all(group.column(0).has_offset_index for group in groups)
        return file.read(), [(group.num_rows, group.column(4).compression) for group in groups]

    (original, layout), (cleaned, new_layout), (restored, _), done = clean_and_undo(path, read)
    assert new_layout == layout
    assert cleaned.drop_columns("loan").equals(original.drop_columns("loan"), check_metadata=True)
    assert cleaned["loan"].to_pylist().count("refused") == sum(REFUSED) - done.changed
    assert restored.equals(original, check_metadata=True)


def test_int96_and_intervals_are_not_touched(tmp_path):
    old, new = tmp_path / "int96.parquet", tmp_path / "interval.parquet"
    far = pa.array([datetime.datetime(9999, 12, 31)] * ROWS)
    table = pa.table({"until": far, "sex": SEX, "loan": decisions()})
    pq.write_table(table, old, use_deprecated_int96_timestamps=True)
    duckdb.sql(f"copy (select interval 3 month as term, uuid() as u, * from '{old}') to '{new}'")
    for path in (old, new):
        query = f"select columns(* exclude loan)::varchar, typeof(columns(*)) from '{path}'"
        original, cleaned, restored, _ = clean_and_undo(
            path, lambda _, q=query: duckdb.sql(q).fetchall()
        )
        assert original == cleaned == restored


def test_pandas_gets_back_its_index_and_categories(tmp_path):
    loan = pd.Categorical(decisions(), categories=["pending", "refused", "granted"], ordered=True)
    frame = pd.DataFrame(
        {"sex": SEX, "loan": loan}, index=pd.Index([f"p{n}" for n in range(ROWS)], name="who")
    )
    frame.to_parquet(tmp_path / "t.parquet", row_group_size=150)
    original, cleaned, restored, done = clean_and_undo(tmp_path / "t.parquet", pd.read_parquet)
    assert list(cleaned["loan"].cat.categories) == ["pending", "refused", "granted"]
    assert (cleaned["loan"] != original["loan"]).sum() == done.changed
    pd.testing.assert_frame_equal(restored, frame)


@pytest.mark.parametrize(
    ("bad", "good", "kind", "condition"),
    [
        (False, True, pa.bool_(), "loan=false"),
        (0, 1, pa.uint8(), "loan=0"),
        (0.1, 0.7, pa.float32(), "loan=0.1"),
        (decimal.Decimal("0.50"), decimal.Decimal("1.25"), pa.decimal128(5, 2), "loan<1"),
        ("refused", "granted", pa.large_string(), "loan!=granted"),
    ],
)
def test_typed_decisions(bad, good, kind, condition, tmp_path):
    path = tmp_path / "t.parquet"
    pq.write_table(pa.table({"sex": SEX, "loan": pa.array(decisions(bad, good), kind)}), path)
    original, cleaned, restored, done = clean_and_undo(path, pq.read_table, adverse=condition)
    assert cleaned.schema == original.schema
    assert (
        sum(a != b for a, b in zip(original["loan"], cleaned["loan"], strict=True)) == done.changed
    )
    assert restored == original


@pytest.fixture
def folder(tmp_path):
    """The example, partitioned by a protected and a context column."""
    root = tmp_path / "year=2024" / "loans"
    root.parent.mkdir()
    duckdb.sql(f"copy (from '{LOANS}') to '{root}' (format parquet, partition_by (sex, purpose))")
    (root / "_SUCCESS").touch()
    return root


def contents(root):
    return {path.relative_to(root): pq.ParquetFile(path).read() for path in root.rglob("*.parquet")}


def test_a_folder_or_glob_gives_the_findings_of_one_file(folder, tmp_path):
    expected = findings_of(LOANS, tmp_path, **LOAN_TERMS)
    assert findings_of(folder, tmp_path, **LOAN_TERMS) == expected
    assert findings_of(f"{folder}/*/*/*.parquet", tmp_path, **LOAN_TERMS) == expected
    dprevent.clean(folder, **LOAN_TERMS, output=tmp_path / "out")
    assert contents(tmp_path / "out").keys() == contents(folder).keys()
    assert dprevent.audit(tmp_path / "out", **LOAN_TERMS).exit_code == 0


@pytest.mark.parametrize("finish", [False, True])
def test_a_folder_interrupted_halfway(finish, folder, monkeypatch):
    original, renames, replace = contents(folder), [], Path.replace

    def interrupted(path, target):
        renames.append(target)
        if len(renames) == 5:
            raise KeyboardInterrupt
        return replace(path, target)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Path, "replace", interrupted)
        dprevent.clean(folder, **LOAN_TERMS, in_place=True)
    assert sum(table != original[name] for name, table in contents(folder).items()) == 3
    assert not list(folder.rglob("*.tmp"))
    if finish:
        done = dprevent.clean(folder, **LOAN_TERMS, in_place=True)
        assert dprevent.audit(folder, **LOAN_TERMS).exit_code == 0
        dprevent.undo(folder, changes=done.written[0])
    dprevent.undo(folder, changes=renames[0])
    assert contents(folder) == original


def test_undo_refuses_a_file_with_another_value(tmp_path):
    path = tmp_path / "t.parquet"
    pq.write_table(pa.table({"sex": SEX, "loan": decisions(), "n": range(ROWS)}), path)
    log = dprevent.clean(path, **TERMS, in_place=True).written[0]
    pq.write_table(pq.read_table(path).set_column(2, "n", [[1, 0, *range(2, ROWS)]]), path)
    with pytest.raises(dprevent.DpreventError, match="not the table that this log describes"):
        dprevent.undo(path, changes=log)


def test_conversion_both_ways(tmp_path):
    source = shutil.copy(LOANS, tmp_path)
    dprevent.clean(source, **LOAN_TERMS, output=tmp_path / "direct.csv")
    dprevent.clean(source, **LOAN_TERMS, output=tmp_path / "typed.parquet")
    assert pq.read_schema(tmp_path / "typed.parquet").field("income").type == pa.int64()
    dprevent.clean(tmp_path / "typed.parquet", **LOAN_TERMS, output=tmp_path / "back.csv")
    assert read_csv(tmp_path / "back.csv") == read_csv(tmp_path / "direct.csv")


def test_a_folder_is_read_whole_whatever_its_files_are_called(folder, tmp_path):
    first, second = sorted(folder.rglob("*.parquet"))[:2]
    first.rename(first.with_name("000001_0"))
    linked = second.parent.rename(tmp_path / "elsewhere")
    second.parent.symlink_to(linked)
    (folder / "README.txt").write_text("about")
    found = dprevent.audit(folder, **LOAN_TERMS)
    assert (found.rows, found.notes) == (6000, ("Skipped, as not Parquet: 'README.txt'.",))
    (folder / "_delta_log").mkdir()
    with pytest.raises(dprevent.DpreventError, match="Delta"):
        dprevent.audit(folder, **LOAN_TERMS)
