"""PostgreSQL, through psycopg."""

from collections.abc import Mapping
from typing import Any

import psycopg
from psycopg.rows import tuple_row
from sqlglot import exp

from dprevent.engines.base import Engine, Relation
from dprevent.engines.transpile import Rewrite, call, transpile

_NUMBER = r"^\s*[-+]?([0-9]{1,99}[.]?[0-9]*|[.][0-9]+)([eE][-+]?0?[0-9]{1,2})?\s*$"


def _try_cast(node: exp.Expr) -> exp.Expr:
    """Templates try to cast only to double, and PostgreSQL has no cast that may fail."""
    is_number = exp.RegexpLike(this=node.this.copy(), expression=exp.Literal.string(_NUMBER))
    return exp.case().when(is_number, exp.cast(node.this, "double"))


def _regexp_extract(node: exp.Expr) -> exp.Expr:
    one = exp.Literal.number(1)
    return call(
        "regexp_substr", node.this, node.expression, one, one.copy(), "", node.args["group"]
    )


_REWRITES: dict[str, Rewrite] = {
    "TryCast": _try_cast,
    "RegexpExtract": _regexp_extract,
    "bit_count": lambda node: call("bit_count", exp.cast(node.expressions[0], "bit(64)")),
    "nfc_normalize": lambda node: call("normalize", *node.expressions),
}


class PostgresEngine(Engine):
    failures = (psycopg.Error,)

    def __init__(self, connection: psycopg.Connection[Any], *, show_sql: bool = False) -> None:
        super().__init__(show_sql=show_sql)
        self.connection = connection

    def _translate(self, sql: str) -> str:
        return transpile(sql, "postgres", _REWRITES)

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
            with self._running(template, f"analyze {relation}"):
                self._execute(f"analyze {relation}")
        return relation
