"""DuckDB: the engine behind every file, and behind tables in a DuckDB database."""

import contextlib
import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import duckdb

from dprevent.engines.base import Engine, Relation
from dprevent.errors import OptionError, TableError


class DuckEngine(Engine):
    dialect = "duckdb"
    failures = (duckdb.Error,)

    def __init__(
        self,
        connection: duckdb.DuckDBPyConnection,
        *,
        borrowed: bool = True,
        show_sql: bool = False,
    ) -> None:
        super().__init__(show_sql=show_sql)
        self.connection = connection
        self._borrowed = borrowed

    def drop(self, *relations: Relation) -> None:
        """On a connection of our own, what is small can wait until it closes."""
        super().drop(*(r for r in relations if self._borrowed or r.rows > 20_000))

    @contextlib.contextmanager
    def _failing(self, step: str, sql: str) -> Iterator[None]:
        try:
            with super()._failing(step, sql):
                yield
        except RuntimeError as error:  # how DuckDB reports a signal that came during a query
            if str(error) != "Query interrupted":
                raise
            self.connection.interrupt()
            cause = error.__cause__ or error.__context__
            raise (cause if isinstance(cause, SystemExit) else KeyboardInterrupt()) from None

    def _execute(self, sql: str) -> tuple[list[str], list[tuple[Any, ...]]]:
        result = self.connection.execute(sql)
        return [column[0] for column in result.description or ()], result.fetchall()

    def load(self, columns: Mapping[str, str], rows: Iterable[Sequence[Any]]) -> Relation:
        """One JSON literal parses far faster than a long VALUES list."""
        return self.table(
            "engines/load_json",
            columns=columns,
            rows=json.dumps(list(rows), ensure_ascii=False, default=str),
        )

    def load_frame(self, frame: Any) -> Relation:
        name = self._new_name("frame")
        with self._running("engines/everything", "-- register the data frame"):
            self.connection.register(name, frame)
        try:
            return self.table("engines/everything", relation=name)
        finally:
            self.connection.unregister(name)

    @contextlib.contextmanager
    def session(self, *, write: bool) -> Iterator[None]:
        with self.scope() if self._borrowed else contextlib.nullcontext():
            yield

    def stream(self, template: str, **parameters: Any) -> Iterator[tuple[Any, ...]]:
        """The rows of a long result. Nothing else may run until the last one is taken."""
        sql = self._render(template, parameters)
        with self._running(template, sql):
            result = self.connection.execute(sql)
            while rows := result.fetchmany(50_000):
                yield from rows

    def arrow(self, template: str, **parameters: Any) -> Any:
        """A result as a pyarrow table."""
        sql = self._render(template, parameters)
        with self._running(template, sql):
            return self.connection.sql(sql).to_arrow_table()

    @contextlib.contextmanager
    def transaction(self) -> Iterator[None]:
        """All or nothing. Inside a caller's transaction, the commit stays theirs."""
        if self.one("engines/transaction_id") == self.one("engines/transaction_id"):
            yield
            return
        self._run("begin", "begin")
        try:
            yield
            self._run("commit", "commit")
        except BaseException:
            with contextlib.suppress(duckdb.Error):
                self._execute("rollback")
            raise


def connect(
    database: Path | None, *, write: bool, scratch: Path, threads: int | None, memory: str | None
) -> duckdb.DuckDBPyConnection:
    """A connection of our own, which installs nothing and spills only into `scratch`."""
    config: dict[str, Any] = {
        "autoinstall_known_extensions": False,
        "autoload_known_extensions": False,
        "temp_directory": str(scratch / "spill"),
    }
    if threads:
        config["threads"] = threads
    if database and not database.is_file():
        raise TableError(f"--database: there is no file {database}.")
    if database and database.suffix.lower() in (".csv", ".tsv", ".parquet"):
        raise TableError(f"--database: {database} is not a database. Give it as SOURCE.")
    try:
        connection = duckdb.connect(
            database or ":memory:", read_only=bool(database) and not write, config=config
        )
    except duckdb.Error as error:
        raise TableError(f"Cannot open {database}: {error}") from error
    connection.execute(
        "set enable_progress_bar = false; set parquet_metadata_cache = true;"
        # The steps are many and simple, and these optimizers cost them more than they save.
        "set disabled_optimizers = 'join_filter_pushdown, compressed_materialization, common_subplan'"
    )
    if memory:
        try:
            DuckEngine(connection).execute("engines/memory_limit", limit=memory)
        except Exception as error:
            connection.close()
            raise OptionError(f"--memory-limit: '{memory}' is not a size such as 2GB.") from error
    return connection
