"""Keep away from files that a table format keeps account of, whatever path leads to them."""

import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from dprevent.errors import TableError, WriteError, flag

# Each format that has a log, with the folder at its root that holds it.
_LOGS = {
    "_delta_log": "a Delta table",
    ".hoodie": "a Hudi table",
    "_spark_metadata": "the output of a Spark stream",
}
_SUMMARY = "_metadata"  # a copy of the footers of a folder's Parquet files


def check_readable(paths: Sequence[Path]) -> None:
    """Only the log of such a table knows which of its files, and which of their rows, count."""
    for folder in _folders_around(paths):
        if kind := _logged_format(folder):
            raise TableError(
                f"{folder} is {kind}, whose files may hold deleted or uncommitted rows. "
                "Read it through its own engine, or export it."
            )
        if _has_summary(folder):
            _check_listed(folder, paths)


def check_writable(paths: Iterable[Path]) -> None:
    for folder in _folders_around(paths):
        if kind := _logged_format(folder):
            raise WriteError(
                f"{folder} is {kind}, which only its own engine may write in. "
                "Choose a place outside it."
            )
        if _has_summary(folder):
            raise WriteError(
                f"{folder} has a {_SUMMARY} file, which would no longer fit its files if anything "
                "were written there. Write to a place outside it, with " + flag("o") + "."
            )


def _folders_around(paths: Iterable[Path]) -> Iterator[Path]:
    """Every folder that holds one of the paths, both as they are spelled and as links lead."""
    seen: set[Path] = set()
    for path in paths:
        spelled = Path(os.path.normpath(path.absolute()))
        for place in (path.resolve(), path.parent.resolve() / "_", spelled):
            for folder in (place, *place.parents) if place.is_dir() else place.parents:
                if folder in seen:
                    break
                seen.add(folder)
                yield folder


def _logged_format(folder: Path) -> str | None:
    for name, kind in _LOGS.items():
        if (folder / name).is_dir():
            return kind
    return "an Iceberg table" if any(folder.glob("metadata/*.metadata.json*")) else None


def _has_summary(folder: Path) -> bool:
    try:
        with (folder / _SUMMARY).open("rb") as file:
            return file.read(4) == b"PAR1"
    except OSError:
        return False


def _check_listed(folder: Path, paths: Sequence[Path]) -> None:
    """A file that the summary leaves out is no part of the table to those who read by it."""
    import pyarrow.parquet as pq

    summary = pq.read_metadata(folder / _SUMMARY)
    names = {summary.row_group(n).column(0).file_path for n in range(summary.num_row_groups)}
    listed = {(folder / name).resolve() for name in names if name}
    inside = {p for p in map(Path.resolve, paths) if p.is_relative_to(folder) and p.is_file()}
    if inside & listed:
        for path in sorted(inside - listed):
            if pq.read_metadata(path).num_rows:
                raise TableError(
                    f"{folder / _SUMMARY} does not list {path.name}, so it is unclear whether its "
                    "rows belong to the table. Remove the one that is out of date."
                )
