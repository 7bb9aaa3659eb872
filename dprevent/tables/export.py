"""Write a result of the engine as a new CSV or Parquet file."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from dprevent.engines.base import Engine, Relation
from dprevent.engines.duck import DuckEngine
from dprevent.tables.files import is_parquet_name, unglobbed
from dprevent.tables.source import Table

# Text that gets an apostrophe in a CSV, so that no spreadsheet runs it. Our own files mark all that
# could be taken for a formula, and apostrophes too, so that the mark can be taken off again.
MARKED = r"^(?:'|[\t\r]|\s*[=+@-])"
FORMULAS = r"(?s)^\s*(?:=.|[+@-].*[(!])"  # in data, only what could call anything


def export(
    engine: DuckEngine, rows: Relation, path: Path, name: Path, *, inert: str | None
) -> None:
    """Write to `path` in the format that `name` asks for. `inert` is one of the patterns above."""
    parquet = is_parquet_name(name)
    engine.execute(
        "tables/export",
        rows=rows,
        columns=engine.describe(rows),
        path=str(path),
        parquet=parquet,
        inert=None if parquet else inert,
        delimiter=_delimiter(name),
        compression="gzip" if name.suffix.lower() == ".gz" else "none",
    )


def read_export(engine: DuckEngine, path: Path) -> Relation:
    """A file that `export` wrote. Delimited text comes back as text, with its apostrophes."""
    return engine.view(
        "tables/log_file",
        path=unglobbed(path),
        parquet=is_parquet_name(path),
        delimiter=_delimiter(path),
    )


def _delimiter(name: Path) -> str:
    return "\t" if ".tsv" in [suffix.lower() for suffix in name.suffixes[-2:]] else ","


def convert(
    engine: DuckEngine, table: Table, path: Path, name: Path, *, for_others: bool = False
) -> None:
    """Write a whole table. Delimited text becomes numbers in Parquet where nothing is lost.

    A table `for_others` runs no formula, and keeps every value that its guarantee counted.
    """
    types = restoration = None
    if table.arrow_type:
        from dprevent.tables.arrow_types import Restoration

        restoration = Restoration(engine, table, as_text=not is_parquet_name(name))
        table = restoration.table
    if table.delimiter and is_parquet_name(name):
        types = list(
            vars(engine.one("tables/exact_types", table=table, keep_apart=for_others)).values()
        )
    export(
        engine,
        under_own_names(engine, replace(table, ordered=True), types),
        path,
        name,
        inert=FORMULAS if for_others else None,
    )
    if restoration and is_parquet_name(name):
        restoration.restore_file(path)


def under_own_names(
    engine: Engine, table: Table, types: Sequence[str | None] | None = None
) -> Relation:
    return engine.view("tables/named", table=table, types=types or [None] * len(table.fields))
