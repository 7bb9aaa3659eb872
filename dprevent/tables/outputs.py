"""Write files so that a crash at any moment leaves each one either as it was, or complete."""

import contextlib
import os
import shutil
import stat
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from dprevent.errors import WriteError
from dprevent.tables.lakes import check_writable

_LONGEST_NAME = 255  # bytes
_UNWRITABLE = (
    ".xlsx",
    ".xls",
    ".json",
    ".jsonl",
    ".duckdb",
    ".db",
    ".feather",
    ".arrow",
    ".zip",
    ".zst",
    ".bz2",
    ".xz",
    ".parquet.gz",
)


def check_targets(targets: Iterable[tuple[str, Path, bool]], inputs: Sequence[Path]) -> None:
    """Refuse early. Each target is its option, its path, and whether it may be overwritten."""
    taken = {path.resolve(): "an input" for path in inputs}
    for option, path, overwrite in targets:
        real = path.resolve()
        check_writable([path])
        if real in taken or (real.exists() and any(map(real.samefile, inputs))):
            hint = " Use --in-place to change the source." if option == "--output" else ""
            raise WriteError(f"{option}: {path} is also {taken.get(real, 'an input')}.{hint}")
        if path.name.lower().endswith(_UNWRITABLE):
            raise WriteError(
                f"{option}: tables are written as CSV, gzipped CSV or Parquet, not as {path.name}."
            )
        if real.exists() and not real.is_file():
            raise WriteError(f"{option}: {path} exists and is not a regular file.")
        if real.exists() and not overwrite:
            raise WriteError(f"{option}: {path} exists. Choose another name, or add --force.")
        if not real.parent.is_dir():
            raise WriteError(f"{option}: there is no folder {path.parent}.")
        taken[real] = f"the file of {option}"


def fitted(stem: str, ending: str) -> str:
    """A file's name, with its stem cut between two characters if the whole would be too long."""
    while len(os.fsencode(stem + ending)) > _LONGEST_NAME:
        stem = stem[:-1]
    return stem + ending


def nearby(path: Path) -> str:
    return str(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path)


@dataclass(frozen=True)
class _Staged:
    temporary: Path
    target: Path
    existed: bool
    mode: int | None


class Outputs:
    """Files written under temporary names, then renamed in the order in which they were staged."""

    def __init__(self) -> None:
        self._staged: list[_Staged] = []
        self._folders: list[Path] = []
        self._published = 0

    def stage(self, path: Path, *, mode: int | None = None) -> Path:
        """A temporary file that will become `path`, and allow no more than `mode`.

        A file that it replaces lends its owner and access.
        """
        check_writable([path])
        target = path.resolve()
        temporary = target.with_name(fitted(f".{target.name}", f".{os.urandom(4).hex()}.tmp"))
        existed = target.exists()
        try:
            for folder in reversed([f for f in target.parents if not f.exists()]):
                folder.mkdir()
                self._folders.append(folder)
            self._staged.append(_Staged(temporary, target, existed, mode))
            temporary.touch(
                0o600 if existed else (0o666 if mode is None else mode | 0o600), exist_ok=False
            )
        except OSError as error:
            raise WriteError(f"Cannot write in {target.parent}: {error.strerror}.") from error
        return temporary

    def commit(self, last_check: Callable[[], None] | None = None) -> list[Path]:
        """Give every file its name, unless the check, which runs once they are on disk, raises."""
        self._flush()
        if last_check:
            last_check()
        return self._rename()

    def _flush(self) -> None:
        """Make every staged file safe on disk."""
        for staged in self._staged[self._published :]:
            with staged.temporary.open("rb+") as file:
                os.fsync(file.fileno())
            if staged.existed:
                _copy_access(staged.target, staged.temporary)
            if staged.mode is not None:
                staged.temporary.chmod(stat.S_IMODE(staged.temporary.stat().st_mode) & staged.mode)

    def _rename(self) -> list[Path]:
        for staged in self._staged[self._published :]:
            if not staged.existed and staged.target.exists():
                raise WriteError(f"{staged.target} appeared during the run, and was left alone.")
            # Hadoop would hold the old checksum against the new file.
            checksum = f".{staged.target.name}.crc"
            if len(os.fsencode(checksum)) <= _LONGEST_NAME:
                staged.target.with_name(checksum).unlink(missing_ok=True)
            staged.temporary.replace(staged.target)
            self._published += 1
            _sync_folder(staged.target.parent)
        return [staged.target for staged in self._staged]

    def discard(self) -> None:
        for staged in self._staged[self._published :]:
            with contextlib.suppress(OSError):
                staged.temporary.unlink()
        for folder in reversed(self._folders):
            with contextlib.suppress(OSError):  # only an empty folder goes
                folder.rmdir()


@contextlib.contextmanager
def staging() -> Iterator[Outputs]:
    outputs = Outputs()
    try:
        yield outputs
    finally:
        outputs.discard()


def _copy_access(old: Path, new: Path) -> None:
    status = old.stat()
    if hasattr(os, "chown"):
        for owner in ((-1, status.st_gid), (status.st_uid, -1)):
            with contextlib.suppress(PermissionError):
                os.chown(new, *owner)
    shutil.copystat(old, new)
    os.utime(new)
    if new.stat().st_gid != status.st_gid:  # the group's rights were meant for another group
        new.chmod(stat.S_IMODE(status.st_mode) & ~0o070)


def _sync_folder(folder: Path) -> None:
    with contextlib.suppress(OSError):  # not every system can
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
