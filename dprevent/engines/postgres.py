"""PostgreSQL, through psycopg."""

import contextlib
from collections.abc import Iterator, Mapping
from typing import Any

import psycopg
from psycopg.conninfo import conninfo_to_dict
from psycopg.pq import TransactionStatus
from psycopg.rows import tuple_row

from dprevent.engines.base import Engine, Relation, Row
from dprevent.engines.transpile import verbatim_type
from dprevent.errors import TableError


class PostgresEngine(Engine):
    dialect = "postgres"
    failures = (psycopg.Error,)

    def __init__(self, connection: psycopg.Connection[Any], *, show_sql: bool = False) -> None:
        super().__init__(show_sql=show_sql)
        self.connection = connection

    def _execute(self, sql: str) -> tuple[list[str], list[tuple[Any, ...]]]:
        with psycopg.Cursor(self.connection, row_factory=tuple_row) as cursor:
            cursor.execute(sql.encode(self.connection.info.encoding), prepare=False)
            if cursor.description is None:
                return ["count"], [(cursor.rowcount,)]
            return [column.name for column in cursor.description], cursor.fetchall()

    def _create(self, kind: str, template: str, parameters: Mapping[str, Any]) -> Relation:
        """Nothing gathers statistics on a temporary table by itself, and plans depend on them."""
        relation = super()._create(kind, template, parameters)
        if kind == "table":
            self._run(template, f"analyze {relation}")
        return relation

    @contextlib.contextmanager
    def session(self, *, write: bool) -> Iterator[None]:
        """One transaction, or a savepoint in the caller's. A failure takes every scratch table with it."""
        ours = self.connection.info.transaction_status == TransactionStatus.IDLE
        with self._failing("transaction", ""), self.connection.transaction(), self.scope():
            if ours:
                self.execute("engines/own_transaction", write=write)
            yield
        if self.connection.closed:  # psycopg leaves a transaction quietly if the connection is gone
            raise TableError(
                "The connection to PostgreSQL was lost before the commit, so nothing was written."
            )

    def describe(self, table: Relation | str) -> list[Row]:
        columns = super().describe(table)
        for column in columns:
            if {'"', "."} & set(column.column_type) or column.column_type == "numeric":
                column.column_type = verbatim_type(column.column_type)
        return columns

    def lock(self, table: str) -> None:
        self.execute("tables/lock", table=table)


def connect(url: str) -> psycopg.Connection[Any]:
    """No message repeats the URL, which may hold a password."""
    try:
        parts = conninfo_to_dict(url)
    except psycopg.Error:
        raise TableError("--database is not a valid PostgreSQL URL.") from None
    if "@" in str(parts.get("host", "")) + str(parts.get("dbname", "")) + str(
        parts.get("port", "")
    ):
        raise TableError(
            "--database: write a password's @ and / as %40 and %2F, or use PGPASSWORD."
        )
    try:
        return psycopg.connect(url, autocommit=True)
    except psycopg.Error as error:
        cause = str(error).splitlines()[0]
        if password := parts.get("password"):
            cause = cause.replace(str(password), "***")
        raise TableError(f"Cannot connect to PostgreSQL: {cause}") from None
