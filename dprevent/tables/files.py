"""What every source made of files has in common."""

import glob
import stat
from abc import abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from dprevent.engines.base import Relation
from dprevent.engines.duck import DuckEngine
from dprevent.errors import WriteError
from dprevent.tables.source import Edits, Source

PARQUET_SUFFIXES = (".parquet", ".parq", ".pq")


def is_parquet_name(path: Path) -> bool:
    return path.suffix.lower() in PARQUET_SUFFIXES


def unglobbed(path: Path) -> str:
    """A path that DuckDB takes as it stands."""
    return glob.escape(str(path.absolute()))


@dataclass(frozen=True)
class Written:
    """What the change log needs to know about files that were just written."""

    fingerprints: Callable[[], list[str]] = list  # of each part, worked out only on demand
    old_text: Relation | None = None  # row_id, place, old_text: each field as it was written


class FileSource(Source):
    engine: DuckEngine
    is_parquet: bool

    def __init__(self, engine: DuckEngine, root: Path, paths: Sequence[Path]) -> None:
        self.engine = engine
        self.root = root  # the file, or the folder that holds the files
        self.paths = list(paths)
        self._stamps = self._stamp()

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

    def read(self, options: Mapping[str, Any], wanted: Sequence[str]) -> None:
        """Make `table` ready, where that needs the user's options."""

    @abstractmethod
    def write(self, edits: Edits, targets: dict[int, Path], name: Path) -> Written:
        """Write the parts that `targets` lists with the edits made, and verify them.

        `name` is what the result will be called.
        """
