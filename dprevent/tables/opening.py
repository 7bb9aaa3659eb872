"""Open whatever SOURCE names."""

import glob
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from dprevent.engines.duck import DuckEngine
from dprevent.errors import OptionError, TableError
from dprevent.options.declarations import TEXT_OPTIONS
from dprevent.options.parsing import flag
from dprevent.tables.files import FileSource, is_parquet_name
from dprevent.tables.lakes import check_readable
from dprevent.tables.parquet.source import ParquetSource
from dprevent.text import listed


def locate(engine: DuckEngine, source: str | os.PathLike[str], scratch: Path) -> FileSource:
    """The files of a source. A delimited file is not read yet."""
    path = Path(source).expanduser()
    if path.is_file():
        check_readable([path])
        if _start(path).startswith(b"PAR1") or is_parquet_name(path):
            return ParquetSource(engine, path, [path])
        from dprevent.tables.csv.source import CsvSource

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
    for option in TEXT_OPTIONS:
        if option in options:
            raise OptionError(f"{flag(option)} applies only to delimited text files.")


def _parquet_files(path: Path) -> tuple[Path, list[Path], list[str]]:
    """The folder, its Parquet files whatever their names, and notes."""
    if path.is_dir():
        root = path
        found = [
            Path(at, name) for at, _, names in os.walk(path, followlinks=True) for name in names
        ]
    elif path.exists():
        raise TableError(f"{path} is not a regular file. Save its contents to one first.")
    else:
        root = next(folder for folder in (*path.parents, Path()) if folder.is_dir())
        names = glob.glob(str(path.relative_to(root)), root_dir=root, recursive=True)  # noqa: PTH207
        if not (found := [root / name for name in names]):
            raise TableError(f"There is no file {path}.")
    visible = [
        f for f in sorted(found) if f.is_file() and not any(map(_hidden, f.relative_to(root).parts))
    ]
    files = [file for file in visible if is_parquet_name(file) or _start(file).startswith(b"PAR1")]
    check_readable([root, *(files or visible)])
    if not files:
        raise TableError(f"A folder or glob must give Parquet files, and {path} does not.")
    others = sorted(file.name for file in set(visible).difference(files))
    return root, files, [f"Skipped, as not Parquet: {listed(others, 5)}."] if others else []


def _start(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(16)


def _hidden(name: str) -> bool:
    """Spark and its kin keep their own files under such names."""
    return name.startswith((".", "_")) and "=" not in name
