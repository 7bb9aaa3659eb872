"""PostgreSQL, through psycopg."""

import contextlib
import itertools
from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any

import psycopg
from psycopg.conninfo import conninfo_to_dict
from psycopg.pq import TransactionStatus
from psycopg.rows import tuple_row

from dprevent.engines.base import Engine, Relation, Row
from dprevent.engines.names import TableName
from dprevent.engines.transpile import verbatim_type
from dprevent.errors import DpreventError, LimitError, OptionError, TableError, WriteError, flag

# The settings that bear on results.
_SETTINGS = {
    "standard_conforming_strings": "on",
    "row_security": "off",  # a policy then fails the query, where it would have hidden rows
    "TimeZone": "UTC",
    "DateStyle": "ISO, MDY",
    "IntervalStyle": "postgres",
    "extra_float_digits": "1",
    "bytea_output": "hex",
    "array_nulls": "on",
    "transform_null_equals": "off",
    "quote_all_identifiers": "off",
}
_Columns = tuple[tuple[Any, ...], ...]


class PostgresEngine(Engine):
    dialect = "postgres"
    failures = (psycopg.Error,)

    def __init__(self, connection: psycopg.Connection[Any], *, show_sql: bool = False) -> None:
        super().__init__(show_sql=show_sql)
        self.connection = connection
        self._shapes: dict[str, tuple[str, _Columns]] = {}  # each relation's kind and columns
        self._spare: dict[tuple[str, _Columns], list[Relation]] = defaultdict(list)

    def _execute(self, sql: str) -> tuple[list[str], list[tuple[Any, ...]]]:
        with psycopg.Cursor(self.connection, row_factory=tuple_row) as cursor:
            cursor.execute(sql.encode(self.connection.info.encoding), prepare=False)
            if cursor.description is None:
                return ["count"], [(cursor.rowcount,)]
            return [column.name for column in cursor.description], cursor.fetchall()

    def _create(self, kind: str, template: str, parameters: Mapping[str, Any]) -> Relation:
        """A dropped relation keeps its locks until the commit, and the server has room for only a
        few thousand. So one with the same columns is used again where there is one."""
        name, select = self._new_name(template), self._render(template, parameters)
        shape = (kind, self._columns_of(template, select))
        if self._spare[shape]:
            self._run(template, f"alter {kind} {self._spare[shape].pop()} rename to {name}")
            as_view = f"create or replace temporary view {name} as"
            start = f"insert into {name}" if kind == "table" else as_view
        else:
            start = f"create temporary {kind} {name} as"
        _, written = self._run(template, f"{start}\n{select}")
        if kind == "table":  # nothing else gathers statistics on it, and plans depend on them
            self._run(template, f"analyze {name}")
        self._shapes[name] = shape
        self._scratch[name] = Relation(name, kind, int(written[0][0]) if kind == "table" else -1)
        return self._scratch[name]

    def _columns_of(self, template: str, select: str) -> _Columns:
        """Through a view that is rolled back, which frees its locks."""
        probe = f"{self._prefix}_probe"
        with self._failing(template, select), self.connection.transaction(force_rollback=True):
            self._execute(f"create temporary view {probe} as\n{select}")
            return tuple(
                self._execute(self._render("engines/relations.shape", {"relation": probe}))[1]
            )

    def _drop(self, relation: Relation) -> None:
        if relation.kind == "table":
            self._execute(f"truncate {relation}")
        self._spare[self._shapes.pop(relation.name)].append(relation)

    def _explained(self, error: Exception) -> DpreventError | None:
        assert isinstance(error, psycopg.Error)
        said = error.diag.message_primary
        if error.diag.source_function == "check_enable_rls":
            return TableError(
                f"Row-level security could hide rows ({said}). This needs a role that sees them "
                "all: one with BYPASSRLS, or the table's owner unless the policy is forced. "
                "For a view, that goes for the view's owner."
            )
        if isinstance(error, psycopg.errors.TooManyColumns) or (
            isinstance(error, psycopg.errors.ProgramLimitExceeded)
            and error.diag.source_function in ("RelationGetBufferForTuple", "transformRowExpr")
        ):
            return LimitError(
                f"This takes more columns than PostgreSQL allows ({said}). Use fewer with "
                + flag("context")
                + " or "
                + flag("ignore")
                + ", or give a view of fewer columns."
            )
        return None

    @contextlib.contextmanager
    def session(self, *, write: bool) -> Iterator[None]:
        """One transaction, or a savepoint in the caller's. A failure takes every scratch table
        and every change of a setting with it."""
        ours = self.connection.info.transaction_status == TransactionStatus.IDLE
        with self._failing("transaction", ""), self.connection.transaction():
            if ours:
                self.execute("engines/settings.own_transaction", write=write)
            with self._settings():
                self._check_server()
                with self.scope():
                    yield
                for relation in itertools.chain.from_iterable(self._spare.values()):
                    super()._drop(relation)
        if self.connection.closed:  # psycopg leaves a transaction quietly if the connection is gone
            raise TableError(
                "The connection to PostgreSQL was lost before the commit, so nothing was written."
            )

    @contextlib.contextmanager
    def _settings(self) -> Iterator[None]:
        """They would last until the caller's transaction ends, so they are put back by hand."""
        encoding = self.connection.info.parameter_status("client_encoding")
        self.execute("engines/settings.set", values={"client_encoding": "UTF8"})
        former = dict(self.numbers("engines/settings.present", names=[*_SETTINGS, "search_path"]))
        path = self.one("engines/settings.search_path").path
        self.execute("engines/settings.set", values={**_SETTINGS, "search_path": path})
        yield
        self.execute("engines/settings.set", values={**former, "client_encoding": encoding})

    def _check_server(self) -> None:
        server = self.one("engines/settings.server")
        if server.encoding != "UTF8":
            raise TableError(
                f"This database's encoding is {server.encoding}, and comparing text needs UTF8. "
                "Copy the table to a UTF8 database, or export it to a file."
            )
        needs = "Even an audit makes temporary tables, but"
        if server.is_replica:
            raise TableError(f"{needs} this server is a read-only replica. Use the primary.")
        if server.is_read_only:
            raise TableError(
                f"{needs} this transaction is read-only. Turn default_transaction_read_only off, "
                "or begin with READ WRITE."
            )
        if not server.may_make_temporary:
            raise TableError(
                f"{needs} this role may not. It needs: "
                f"GRANT TEMPORARY ON DATABASE {server.database} TO {server.role}."
            )
        self.sees_other_writers = not server.has_snapshot

    def describe(self, table: Relation | str) -> list[Row]:
        columns = super().describe(table)
        for column in columns:
            kind = column.column_type
            if not column.is_built_in or '"' in kind or kind == "numeric":
                column.column_type = verbatim_type(kind)
        return columns

    def check_may_update(self, table: str) -> None:
        if not self.one("engines/writing.may_update", table=table).on_some_column:
            raise WriteError(
                f"This role may not update {table}. It needs UPDATE on the columns that change, "
                "or write a copy with " + flag("o") + "."
            )

    def check_may_create(self, name: TableName) -> None:
        if len(name.parts) == 1:
            return
        schema = name.parts[-2]
        if not self.one("engines/writing.may_create", schema=schema).allowed:
            raise WriteError(
                f"This role cannot make a table in the schema '{schema}'. It needs CREATE there, "
                "or name another schema in " + flag("o") + " or " + flag("changes") + "."
            )

    def check_name_fits(self, name: TableName, option: str) -> None:
        if len(name.parts[-1].encode()) > 63:
            raise OptionError(
                flag(option) + ": PostgreSQL would cut this name, since it is over 63 bytes."
            )

    def lock(self, table: str) -> None:
        """A grant on some columns is too little to lock the table, but enough to lock its rows."""
        whole = self.one("engines/writing.may_update", table=table).on_table
        self.execute("engines/writing.lock", table=table, whole=whole)


def connect(url: str) -> psycopg.Connection[Any]:
    """No message repeats the URL, which may hold a password."""
    try:
        parts = conninfo_to_dict(url)
    except psycopg.Error:
        raise TableError(flag("database") + " is not a valid PostgreSQL URL.") from None
    if "@" in str(parts.get("host", "")) + str(parts.get("dbname", "")) + str(
        parts.get("port", "")
    ):
        raise TableError(
            flag("database") + ": write a password's @ and / as %40 and %2F, or use PGPASSWORD."
        )
    try:
        return psycopg.connect(url, autocommit=True)
    except psycopg.Error as error:
        cause = str(error).splitlines()[0]
        if password := parts.get("password"):
            cause = cause.replace(str(password), "***")
        raise TableError(f"Cannot connect to PostgreSQL: {cause}") from None
