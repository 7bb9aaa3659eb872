"""What every source made of files has in common."""

import glob
import itertools
import os
import stat
from collections.abc import Sequence
from pathlib import Path

from dprevent.engines.duck import DuckEngine
from dprevent.engines.templates import identifier
from dprevent.errors import WriteError, flag
from dprevent.tables.lakes import check_writable
from dprevent.tables.source import Source, Target

PARQUET_SUFFIXES = (".parquet", ".parq", ".pq")
LONGEST_NAME = 255  # bytes
_TEXT_SUFFIXES = (".csv", ".tsv", ".txt", ".gz")


def is_parquet_name(path: Path) -> bool:
    return path.suffix.lower() in PARQUET_SUFFIXES


def unglobbed(path: Path) -> str:
    """A path that DuckDB takes as it stands."""
    return glob.escape(str(path.absolute()))


def fitted(stem: str, ending: str) -> str:
    """A file's name, with its stem cut between two characters if the whole would be too long."""
    while len(os.fsencode(stem + ending)) > LONGEST_NAME:
        stem = stem[:-1]
    return stem + ending


class FileSource(Source):
    """Files that are edited by writing them again, each in its own format."""

    engine: DuckEngine
    is_parquet: bool

    def __init__(self, engine: DuckEngine, root: Path, paths: Sequence[Path]) -> None:
        self.engine = engine
        self.root = root  # the file, or the folder that holds the files
        self.paths = list(paths)
        self._stamps = self._stamp()

    @property
    def label(self) -> str:
        return str(self.root)

    @property
    def sql_name(self) -> str:
        return identifier(self.root.absolute().name.partition(".")[0])

    @property
    def parts(self) -> list[str]:
        return ["" if p == self.root else p.relative_to(self.root).as_posix() for p in self.paths]

    @property
    def mode(self) -> int:
        """The access that every one of the files allows."""
        mode = 0o666
        for path in self.paths:
            mode &= stat.S_IMODE(path.stat().st_mode)
        return mode

    def _stamp(self) -> list[tuple[int, ...]]:
        statuses = (path.stat() for path in self.paths)
        return [(s.st_ino, s.st_size, s.st_mtime_ns, s.st_ctime_ns) for s in statuses]

    def check_unchanged(self) -> None:
        if not all(path.exists() for path in self.paths) or self._stamp() != self._stamps:
            raise WriteError(f"{self.root} changed during the run, so nothing was written.")

    def target_in_place(self) -> Target:
        check_writable(self.paths)
        return Target(in_place=True, copies=dict(enumerate(self.paths)))

    def target_of_copy(self, output: Path, *, force: bool) -> Target:
        """It is converted only if the name asks for another format, or for one file from a folder."""
        suffix, is_folder = output.suffix.lower(), self.parts != [""]
        names_format = is_parquet_name(output) or suffix in _TEXT_SUFFIXES
        if suffix == ".tsv" and self.table.delimiter != "\t":
            return Target(file=output)
        if names_format and (is_folder or self.is_parquet != is_parquet_name(output)):
            return Target(file=output)
        copies = {number: output / part for number, part in enumerate(self.parts)}
        check_writable(copies.values())
        if is_folder:
            self._check_folder(output, set(copies.values()), force=force)
        return Target(copies=copies)

    def _check_folder(self, output: Path, copies: set[Path], *, force: bool) -> None:
        if output.resolve().is_relative_to(self.root.resolve()):
            raise WriteError(flag("output") + f": {output} is inside the source's folder.")
        present = {path for path in [output, *output.rglob("*")] if path.is_file()}
        if present and not (force and present <= copies):
            raise WriteError(flag("output") + f": {output} exists, and is not an empty folder.")

    def default_log(self) -> Path:
        """A name beside the source that no earlier run has taken."""
        root = self.root.absolute()
        endings = (f".changes.{n}.csv" if n > 1 else ".changes.csv" for n in itertools.count(1))
        paths = (root.with_name(fitted(root.name, ending)) for ending in endings)
        return next(path for path in paths if not path.exists())
