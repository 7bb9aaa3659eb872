"""Open whatever SOURCE names."""

import glob
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from dprevent.engines.duck import DuckEngine
from dprevent.errors import OptionError, TableError
from dprevent.model.settings import flag
from dprevent.tables.files import FileSource, is_parquet_name
from dprevent.tables.parquet_source import ParquetSource

_TEXT_OPTIONS = ("names", "delimiter", "encoding", "skip")
_OTHER_FORMATS = {
    b"PK\x03\x04": "a zip archive or an Excel workbook. Save the table as CSV or Parquet",
    b"\xd0\xcf\x11\xe0": "an Excel workbook. Save the table as CSV or Parquet",
    b"SQLite format": "a SQLite database. Export the table as CSV or Parquet",
}


def locate(engine: DuckEngine, source: str | os.PathLike[str], scratch: Path) -> FileSource:
    """The files of a source. A delimited file is not read yet."""
    path = Path(source).expanduser()
    if path.is_file():
        with path.open("rb") as file:
            start = file.read(16)
        if start.startswith(b"PAR1") or is_parquet_name(path):
            return ParquetSource(engine, path, [path])
        if start[8:12] == b"DUCK":
            raise TableError(f"{path} is a database. Give it as --database, and a table as SOURCE.")
        for magic, what in _OTHER_FORMATS.items():
            if start.startswith(magic):
                raise TableError(f"{path} is {what}.")
        from dprevent.tables.csv_source import CsvSource

        return CsvSource(engine, path, scratch)
    return ParquetSource(engine, *_parquet_files(path))


def open_file(
    engine: DuckEngine,
    source: str | os.PathLike[str],
    options: Mapping[str, Any],
    wanted: Sequence[str],
    scratch: Path,
) -> FileSource:
    """`wanted` are conditions whose columns the table should have."""
    located = locate(engine, source, scratch)
    if located.is_parquet:
        refuse_text_options(options)
    located.read(options, wanted)
    return located


def refuse_text_options(options: Mapping[str, Any]) -> None:
    for option in _TEXT_OPTIONS:
        if option in options:
            raise OptionError(f"{flag(option)} applies only to delimited text files.")


def _parquet_files(path: Path) -> tuple[Path, list[Path]]:
    if path.is_dir():
        root, found = path, [file for file in path.rglob("*") if is_parquet_name(file)]
    elif path.exists():
        raise TableError(f"{path} is not a regular file. Save its contents to one first.")
    else:
        root = next(folder for folder in (*path.parents, Path()) if folder.is_dir())
        found = list(root.glob(str(path.relative_to(root)))) if glob.has_magic(str(path)) else []
        if not found:
            raise TableError(f"There is no file {path}.")
    files = sorted(
        file
        for file in found
        if file.is_file() and not any(_hidden(name) for name in file.relative_to(root).parts)
    )
    if not files or not all(map(is_parquet_name, files)):
        raise TableError(f"A folder or glob must give Parquet files, and {path} does not.")
    return root, files


def _hidden(name: str) -> bool:
    """Spark and its kin keep their own files under such names."""
    return name.startswith((".", "_")) and "=" not in name
