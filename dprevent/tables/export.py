"""Write a result of the engine as a new CSV or Parquet file."""

from collections.abc import Mapping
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
        "tables/export.write",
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
        "tables/export.read",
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
    restoration = None
    if table.arrow_type:
        from dprevent.tables.arrow_types import Restoration

        restoration = Restoration(engine, table, as_text=not is_parquet_name(name))
        table = restoration.table
    to_numbers = table.delimiter and is_parquet_name(name)
    types = _exact_types(engine, table, keep_apart=for_others) if to_numbers else {}
    export(
        engine,
        under_own_names(engine, replace(table, ordered=True), types),
        path,
        name,
        inert=FORMULAS if for_others else None,
    )
    if restoration and is_parquet_name(name):
        restoration.restore_file(path)


def _exact_types(engine: Engine, table: Table, *, keep_apart: bool) -> dict[int, str]:
    (found,) = engine.numbers(
        "tables/export.exact_types", rows=table.rows, fields=table.fields, keep_apart=keep_apart
    )
    return {field.position: kind for field, kind in zip(table.fields, found, strict=True) if kind}


def under_own_names(
    engine: Engine, table: Table, types: Mapping[int, str] | None = None
) -> Relation:
    """`types` are those that some fields are cast to, by position."""
    return engine.view(
        "tables/rows.named",
        rows=table.rows,
        fields=table.fields,
        types=types or {},
        ordered=table.ordered,
    )
