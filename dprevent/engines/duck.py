"""DuckDB: the engine behind every file, and behind tables in a DuckDB database."""

import contextlib
import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import duckdb

from dprevent.engines.base import Engine, Relation
from dprevent.errors import EngineError, OptionError, TableError, flag

if TYPE_CHECKING:
    import numpy
    from numpy.typing import NDArray

# The settings that bear on results. Each has the value that is set, and then its other spellings.
_SETTINGS = {
    "dialect_compatibility_mode": ("none",),
    "preserve_identifier_case": ("preserve_case", "true"),
    "preserve_insertion_order": ("true",),
    "default_order": ("asc", "ascending"),
    "default_null_order": ("nulls_last",),
    "default_collation": ("",),
    "integer_division": ("false",),
    "ieee_floating_point_ops": ("true",),
    "TimeZone": ("utc", "etc/utc"),
    "Calendar": ("gregorian",),
    "disable_timestamptz_casts": ("false",),
    "scalar_subquery_error_on_multiple_rows": ("true",),
    "binary_as_string": ("false",),
    "file_search_path": ("",),
    "json_geometry_format": ("wkt",),
    "errors_as_json": ("false",),
    "arrow_large_buffer_size": ("false",),
    "arrow_lossless_conversion": ("false",),
    "arrow_output_list_view": ("false",),
    "arrow_output_version": ("1.0",),
}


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
            "engines/load.json",
            columns=columns,
            rows=json.dumps(list(rows), ensure_ascii=False, default=str),
        )

    def load_frame(self, frame: Any) -> Relation:
        name = self._new_name("frame")
        with self._running("engines/relations.everything", "-- register the data frame"):
            self.connection.register(name, frame)
        try:
            return self.table("engines/relations.everything", relation=name)
        finally:
            self.connection.unregister(name)

    @contextlib.contextmanager
    def session(self, *, write: bool) -> Iterator[None]:
        if not self._borrowed:
            yield
            return
        found = self.numbers("engines/settings.present", names=list(_SETTINGS))
        differing = [name for name, value, _ in found if value.lower() not in _SETTINGS[name]]
        with self.settings({name: _SETTINGS[name][0] for name in differing}), self.scope():
            yield

    @contextlib.contextmanager
    def settings(self, values: Mapping[str, str]) -> Iterator[None]:
        """For this connection alone, since a plain SET would reach all others of the database."""
        found = self.numbers("engines/settings.present", names=list(values)) if values else []
        former: dict[str, str | None] = {}
        try:
            for name, value, scope in found:
                try:
                    self.execute("engines/settings.set", name=name, value=values[name])
                except EngineError as error:
                    raise OptionError(
                        f"con must have {name} = '{values[name]}', or let it be set: {error.cause}"
                    ) from error
                former[name] = value if scope == "LOCAL" else None
            yield
        finally:
            if former:
                with self._despite_abort():
                    for name, value in former.items():
                        self.execute("engines/settings.set", name=name, value=value)

    @contextlib.contextmanager
    def _despite_abort(self) -> Iterator[None]:
        """An aborted transaction takes only ROLLBACK. Its owner gets an aborted one back."""
        try:
            self._execute("select 1")
        except duckdb.TransactionException:
            self._execute("rollback")
            yield
            self._execute("begin")
            with contextlib.suppress(duckdb.Error):
                self._execute("select error('aborted')")
        else:
            yield

    def stream(self, template: str, **parameters: Any) -> Iterator[tuple[Any, ...]]:
        """The rows of a long result. Nothing else may run until the last one is taken."""
        sql = self._render(template, parameters)
        with self._running(template, sql):
            result = self.connection.execute(sql)
            while rows := result.fetchmany(50_000):
                yield from rows

    def matrix(self, template: str, **parameters: Any) -> "NDArray[numpy.float64]":
        import numpy

        sql = self._render(template, parameters)
        with self._running(template, sql):
            columns = self.connection.execute(sql).fetchnumpy()
        return numpy.column_stack(list(columns.values())).astype(numpy.float64)

    def arrow(self, template: str, **parameters: Any) -> Any:
        """A result as a pyarrow table."""
        sql = self._render(template, parameters)
        with self._running(template, sql):
            return self.connection.sql(sql).to_arrow_table()

    @contextlib.contextmanager
    def transaction(self) -> Iterator[None]:
        """All or nothing. Inside a caller's transaction, the commit stays theirs."""
        if self.one("engines/settings.transaction_id") == self.one(
            "engines/settings.transaction_id"
        ):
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
        raise TableError(flag("database") + f": there is no file {database}.")
    if database and database.suffix.lower() in (".csv", ".tsv", ".parquet"):
        raise TableError(flag("database") + f": {database} is not a database. Give it as SOURCE.")
    try:
        connection = duckdb.connect(
            database or ":memory:", read_only=bool(database) and not write, config=config
        )
    except duckdb.Error as error:
        raise TableError(f"Cannot open {database}: {error}") from error
    connection.execute(
        "set enable_progress_bar = false; set parquet_metadata_cache = true;"
        "set TimeZone = 'UTC'; set Calendar = 'gregorian';"  # or else they follow the machine's
        "set perfect_ht_threshold = 16;"  # enough bits for the codes of two blocks of the model
        # The steps are many and simple, and these optimizers cost them more than they save.
        "set disabled_optimizers = 'join_filter_pushdown, compressed_materialization, common_subplan'"
    )
    if memory:
        try:
            DuckEngine(connection).execute("engines/settings.memory_limit", limit=memory)
        except Exception as error:
            connection.close()
            raise OptionError(
                flag("memory_limit") + f": '{memory}' is not a size such as 2GB."
            ) from error
    return connection
