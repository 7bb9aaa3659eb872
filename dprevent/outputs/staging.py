"""Write files so that a crash at any moment leaves each one either as it was, or complete."""

import contextlib
import os
import shutil
import stat
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from dprevent.errors import WriteError
from dprevent.tables.files import LONGEST_NAME, fitted
from dprevent.tables.lakes import check_writable


@dataclass(frozen=True)
class _Staged:
    temporary: Path
    target: Path
    existed: bool
    mode: int | None


class StagedFiles:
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
            if len(os.fsencode(checksum)) <= LONGEST_NAME:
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
