"""Files that a table format keeps account of are neither rewritten nor miscounted."""

import shutil

import pyarrow.parquet as pq
import pytest
from log_samples import TERMS, plain

import dprevent


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def with_summary(root):
    footers = []
    pq.write_to_dataset(plain(), root, partition_cols=["dept"], metadata_collector=footers)
    pq.write_metadata(plain().drop_columns("dept").schema, root / "_metadata", footers)


@pytest.fixture(params=["Delta", "Iceberg", "Hudi", "Spark stream", "_metadata"])
def lake(request, tmp_path, optional):
    kind, root = request.param, tmp_path / "lake" / "table"
    root.parent.mkdir()
    if kind == "Delta":
        deltalake = optional("deltalake")
        deltalake.write_deltalake(root, plain(), partition_by=["dept"])
        deltalake.DeltaTable(root).delete("id = 1")
    elif kind == "Iceberg":
        catalog = optional("pyiceberg.catalog.sql").SqlCatalog(
            "c", uri="sqlite:///:memory:", warehouse=root.parent.as_uri()
        )
        catalog.create_namespace("n")
        table = catalog.create_table("n.t", plain().schema, location=root.as_uri())
        table.append(plain())
        table.delete("id = 1")
        catalog.close()
    elif kind == "_metadata":
        with_summary(root)
    else:
        pq.write_to_dataset(plain(), root, partition_cols=["dept"])
        (root / {"Hudi": ".hoodie", "Spark stream": "_spark_metadata"}[kind]).mkdir()
    return kind, root


def test_no_path_leads_to_a_rewrite_or_a_miscount(lake, tmp_path, monkeypatch):
    kind, root = lake
    file = min(root.glob("d*/*.parquet"))
    (tmp_path / "link").symlink_to(file.parent)
    (tmp_path / "links").mkdir()
    (tmp_path / "links/one.parquet").symlink_to(file)
    monkeypatch.chdir(file.parent)
    before = contents(tmp_path)
    paths = [
        root.parent,
        root,
        file.parent,
        file,
        root / "*/*.parquet",
        root.parent / "**/*.parquet",
    ]
    paths += [tmp_path / "link", tmp_path / "links", tmp_path / "links/one.parquet"]
    for path in [*paths, ".", "..", "*.parquet", file.name]:
        with pytest.raises(dprevent.DpreventError, match=kind):
            dprevent.clean(path, in_place=True, changes=tmp_path / "log.csv", **TERMS)
        if kind != "_metadata":
            with pytest.raises(dprevent.DpreventError, match=kind):
                dprevent.audit(path, adverse="y=no", protected="sex=F")
    assert contents(tmp_path) == before


def test_nothing_is_written_into_one(lake, tmp_path):
    kind, root = lake
    source = tmp_path / "source"
    pq.write_to_dataset(plain(), source, partition_cols=["dept"])
    before = contents(tmp_path)
    for options in (
        {"output": min(root.glob("d*/*.parquet")), "force": True},
        {"output": root / "new.parquet"},
        {"output": root / "dept=c"},
        {"in_place": True, "changes": root / "log.parquet"},
    ):
        with pytest.raises(dprevent.DpreventError, match=kind):
            dprevent.clean(source, **options, **TERMS)
    with pytest.raises(dprevent.DpreventError, match=kind):
        dprevent.anonymize(source, quasi="dept", output=root / "new.parquet")
    assert contents(tmp_path) == before


def test_undo_leaves_a_folder_that_has_since_become_a_table(tmp_path, optional):
    root = tmp_path / "table"
    pq.write_to_dataset(plain(), root)
    dprevent.clean(root, in_place=True, **TERMS)
    optional("deltalake").convert_to_deltalake(root)
    before = contents(tmp_path)
    with pytest.raises(dprevent.DpreventError, match="Delta"):
        dprevent.undo(root, changes=tmp_path / "table.changes.csv")
    assert contents(tmp_path) == before


def test_a_folder_with_a_summary_is_read_while_the_summary_fits(tmp_path):
    root = tmp_path / "table"
    with_summary(root)
    assert dprevent.clean(root, output=tmp_path / "copy", **TERMS).before.rows == 60
    shutil.copy(min(root.glob("*/*.parquet")), root / "dept=a/stale.parquet")
    with pytest.raises(dprevent.DpreventError, match="does not list stale.parquet"):
        dprevent.audit(root, adverse="y=no", protected="sex=F")
