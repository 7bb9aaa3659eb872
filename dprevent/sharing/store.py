"""The store: one SQLite file, private to its owner, that any number of processes may use at once."""

import contextlib
import datetime
import os
import sqlite3
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from dprevent.engines.templates import render
from dprevent.errors import StoreError

FORMAT = 1
_MIGRATIONS = ("sharing/store_1",)  # the i-th makes format i + 1 from format i
_WAIT_SECONDS = 300


def now() -> str:
    return datetime.datetime.now(datetime.UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


class Transaction:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection

    def rows(self, step: str, *values: Any) -> Iterator[tuple[Any, ...]]:
        """Run one of the steps in sql/sharing/store.sql."""
        return self._connection.execute(render(step), values)

    def first(self, step: str, *values: Any) -> Any:
        return next(iter(list(self.rows(step, *values))), None)


class Store:
    def __init__(self, folder: Path, *, create: bool = False) -> None:
        self.folder, self._path = folder, folder / "store.sqlite"
        with self._failing():
            if create and not self._path.exists():
                folder.mkdir(0o700, parents=True, exist_ok=True)
                if not any(folder.iterdir()):
                    folder.chmod(0o700)
                self._path.touch(0o600)
            if not self._path.is_file():
                raise StoreError(
                    f"There is no store in {folder}. `publish` or `agent add` makes one."
                )
            if os.name == "posix" and self._path.stat().st_mode & 0o077:
                raise StoreError(f"Others can read the keys in {self._path}. Run chmod 600 on it.")
        with self.reading() as store:
            current = store.first("sharing/store.format")[0] == FORMAT
        if not current:
            self._migrate()
        with self.reading() as store:
            self.secret: bytes = store.first("sharing/store.secret")[0]

    def _migrate(self) -> None:
        with self._transaction("begin immediate") as connection:
            store = Transaction(connection)
            found, objects = store.first("sharing/store.format")
            if found > FORMAT or (objects and not found):
                raise StoreError(
                    f"{self._path} is not a store that this version of dprevent knows."
                )
            for script in _MIGRATIONS[found:]:
                for statement in render(script).split(";"):
                    connection.execute(statement)
            if not found:
                store.rows("sharing/store.add_secret", os.urandom(32))

    @contextlib.contextmanager
    def reading(self) -> Iterator[Transaction]:
        """One state of the store, whatever is written meanwhile."""
        with self._transaction("begin") as connection:
            yield Transaction(connection)

    @contextlib.contextmanager
    def writing(self) -> Iterator[Transaction]:
        """All or nothing, and safe on disk when it ends."""
        with self._transaction("begin immediate") as connection:
            yield Transaction(connection)

    @contextlib.contextmanager
    def _transaction(self, begin: str) -> Iterator[sqlite3.Connection]:
        with (
            self._failing(),
            contextlib.closing(
                sqlite3.connect(self._path, _WAIT_SECONDS, isolation_level=None)
            ) as connection,
        ):
            connection.executescript(render("sharing/store.settings"))
            connection.execute(begin)
            yield connection
            connection.commit()

    @contextlib.contextmanager
    def _failing(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, OSError) as error:
            raise StoreError(f"Cannot use the store {self.folder}: {error}.") from error
