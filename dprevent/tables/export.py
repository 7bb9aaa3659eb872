"""Write a result of the engine as a new CSV or Parquet file."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from dprevent.engines.base import Engine, Relation
from dprevent.engines.duck import DuckEngine
from dprevent.tables.files import is_parquet_name
from dprevent.tables.source import Table


def export(engine: DuckEngine, rows: Relation, path: Path, name: Path, *, inert: bool) -> None:
    """Write to `path` in the format that `name` asks for.

    With `inert`, no text in a CSV can run as a formula in a spreadsheet.
    """
    parquet = is_parquet_name(name)
    suffixes = [suffix.lower() for suffix in name.suffixes]
    engine.execute(
        "tables/export",
        rows=rows,
        columns=engine.describe(rows),
        path=str(path),
        parquet=parquet,
        inert=inert and not parquet,
        delimiter="\t" if ".tsv" in suffixes[-2:] else ",",
        compression="gzip" if suffixes[-1:] == [".gz"] else "none",
    )


def convert(engine: DuckEngine, table: Table, path: Path, name: Path) -> None:
    """Write a whole table. Delimited text becomes numbers in Parquet where nothing is lost."""
    types = None
    if table.delimiter and is_parquet_name(name):
        types = list(vars(engine.one("tables/exact_types", table=table)).values())
    export(
        engine,
        under_own_names(engine, replace(table, ordered=True), types),
        path,
        name,
        inert=False,
    )


def under_own_names(
    engine: Engine, table: Table, types: Sequence[str | None] | None = None
) -> Relation:
    return engine.view("tables/named", table=table, types=types or [None] * len(table.fields))
