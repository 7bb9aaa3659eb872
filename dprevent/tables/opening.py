"""Open whatever SOURCE names."""

import glob
import os
import tempfile
from pathlib import Path
from typing import Any

from dprevent.engines.base import Engine
from dprevent.engines.duck import DuckEngine
from dprevent.errors import TableError
from dprevent.tables.database import DatabaseSource
from dprevent.tables.files import is_parquet_name
from dprevent.tables.lakes import check_readable
from dprevent.tables.parquet.source import ParquetSource
from dprevent.tables.source import Source
from dprevent.text import listed


def locate(
    engine: Engine,
    source: Any,
    scratch: Path,
    *,
    in_database: bool = False,
    key: str | None = None,
    con: Any = None,
) -> Source:
    """The one place that picks a kind of source. The source may still have to `read`."""
    if in_database and isinstance(source, str | os.PathLike):
        return DatabaseSource(engine, str(source), key)
    if not isinstance(engine, DuckEngine):
        raise TableError("With PostgreSQL or Spark, the source is the name of a table or view.")
    if not isinstance(source, str | os.PathLike):
        from dprevent.tables.frames import FrameSource

        return FrameSource(engine, source, con)
    path = Path(source).expanduser()
    if not path.is_file():
        return ParquetSource(engine, *_parquet_files(path))
    check_readable([path])
    if _start(path).startswith(b"PAR1") or is_parquet_name(path):
        return ParquetSource(engine, path, [path])
    from dprevent.tables.csv.source import CsvSource

    return CsvSource(engine, path, Path(tempfile.mkdtemp(dir=scratch)))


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
