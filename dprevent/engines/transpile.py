"""Turn a rendered template, which is in DuckDB's dialect, into another engine's."""

from collections.abc import Callable, Mapping

import sqlglot
from sqlglot import exp

Rewrite = Callable[[exp.Expr], exp.Expr]


def transpile(sql: str, dialect: str, rewrites: Mapping[str, Rewrite]) -> str:
    """`rewrites` replace the functions that sqlglot would get wrong, by their DuckDB class or name."""
    tree = sqlglot.parse_one(sql, dialect="duckdb")
    for node in reversed(list(tree.find_all(exp.Func))):
        name = node.name.lower() if isinstance(node, exp.Anonymous) else type(node).__name__
        if name in rewrites:
            node.replace(rewrites[name](node.copy()))
    return tree.sql(dialect, unsupported_level=sqlglot.ErrorLevel.RAISE, copy=False)


def call(name: str, *arguments: exp.Expr | str) -> exp.Expr:
    """A function call that is written out just as it stands."""
    literals = [exp.Literal.string(a) if isinstance(a, str) else a for a in arguments]
    return exp.Anonymous(this=name, expressions=literals)
