"""Turn a rendered template, which is in DuckDB's dialect, into another engine's."""

import re
from collections.abc import Callable

import sqlglot
from sqlglot import exp

_HEADING = re.compile(r"\A(\s*--.*\n)+")
_VERBATIM = "__verbatim_"
_MOST_ARGUMENTS = 100
_NUMBER = r"^\s*[-+]?([0-9]{1,99}[.]?[0-9]*|[.][0-9]+)([eE][-+]?0?[0-9]{1,2})?\s*$"


def transpile(sql: str, dialect: str, *, pretty: bool = False) -> str:
    """The leading `--` lines stay as they are. sqlglot turns later comments into `/* */`."""
    statement = _HEADING.sub("", sql)
    tree = sqlglot.parse_one(statement, dialect="duckdb")
    rewrites = _REWRITES[dialect]
    for node in reversed(list(tree.walk())):
        name = node.name.lower() if isinstance(node, exp.Anonymous) else type(node).__name__
        if name in rewrites and (new := rewrites[name](node)) is not node:
            node.replace(new)
    return sql.removesuffix(statement) + tree.sql(
        dialect,
        unsupported_level=sqlglot.ErrorLevel.RAISE,
        copy=False,
        pretty=pretty,
        max_text_width=400,
    )


def verbatim_type(sql: str) -> str:
    """A stand-in for a type's name, whose quotes or unlimited precision would not survive transpiling."""
    return ("numeric" if sql == "numeric" else "other") + _VERBATIM + sql.encode().hex()


def _restored_type(node: exp.Expr) -> exp.Expr:
    kind = node.args.get("kind")
    name = kind.name if isinstance(kind, exp.Expr) else str(kind)
    if _VERBATIM in name:
        node.set("kind", exp.Var(this=bytes.fromhex(name.partition(_VERBATIM)[2]).decode()))
    return node


def _call(name: str, *arguments: exp.Expr) -> exp.Expr:
    """A function call that is written out just as it stands."""
    return exp.Anonymous(this=name, expressions=[argument.copy() for argument in arguments])


def _try_cast(node: exp.Expr) -> exp.Expr:
    """Templates try to cast only to double. PostgreSQL cannot, and Spark would take '1d' for 1."""
    is_number = exp.RegexpLike(this=node.this.copy(), expression=exp.Literal.string(_NUMBER))
    return exp.case().when(is_number, exp.cast(node.this, "double"))


def _concat_ws(node: exp.Expr) -> exp.Expr:
    """A function in PostgreSQL takes 100 arguments at most, but an array has no such limit."""
    parts = node.expressions
    if len(parts) <= _MOST_ARGUMENTS:
        return _call("concat_ws", *parts)
    texts = exp.Array(expressions=[exp.cast(part, "text") for part in parts[1:]])
    return _call("array_to_string", texts, parts[0])


def _regexp_substr(node: exp.Expr) -> exp.Expr:
    one, no_flags = exp.Literal.number(1), exp.Literal.string("")
    return _call(
        "regexp_substr", node.this, node.expression, one, one, no_flags, node.args["group"]
    )


def _never_substituted(node: exp.Expr) -> exp.Expr:
    """Spark fills in `${name}` even within a string."""
    if not (node.is_string and "${" in node.name):
        return node
    return _call("concat", *map(exp.Literal.string, node.name.replace("${", "$\0{").split("\0")))


def _not_materialized(node: exp.Expr) -> exp.Expr:
    node.set("materialized", None)
    return node


_SHARED: dict[str, Callable[[exp.Expr], exp.Expr]] = {
    "TryCast": _try_cast,
    "ConcatWs": lambda node: _call("concat_ws", *node.expressions),
}
_REWRITES: dict[str, dict[str, Callable[[exp.Expr], exp.Expr]]] = {
    "duckdb": {},
    "postgres": _SHARED
    | {
        "ApproxDistinct": lambda node: exp.Count(this=exp.Distinct(expressions=[node.this.copy()])),
        "ConcatWs": _concat_ws,
        "DataType": _restored_type,
        "RegexpExtract": _regexp_substr,
        "bit_count": lambda node: _call("bit_count", exp.cast(node.expressions[0], "bit(64)")),
        # PostgreSQL's SQL cannot raise an error, but a cast that fails quotes the text.
        "error": lambda node: exp.cast(node.expressions[0], "integer"),
        "nfc_normalize": lambda node: _call("normalize", *node.expressions),
    },
    "spark": _SHARED
    | {
        "CTE": _not_materialized,
        "Literal": _never_substituted,
        "RegexpReplace": lambda n: _call(
            "regexp_replace", n.this, n.expression, n.args["replacement"]
        ),
        "error": lambda node: _call("raise_error", *node.expressions),
        "nfc_normalize": lambda node: node.expressions[0].copy(),  # Spark has none
    },
}
