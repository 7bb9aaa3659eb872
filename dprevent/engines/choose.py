"""The engine for `con` or `--database`."""

import contextlib
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from dprevent.engines.base import Engine
from dprevent.engines.duck import DuckEngine
from dprevent.errors import OptionError, flag, needing_extra


def server_of(database: object) -> str | None:
    """The dialect of a --database that is not a DuckDB file."""
    text = str(database)
    if text.startswith(("postgresql://", "postgres://")):
        return "postgres"
    if text == "spark" or text.startswith(("spark://", "sc://")):
        return "spark"
    if "://" in text or "password=" in text:
        raise OptionError(
            flag("database")
            + " is a DuckDB file, a postgresql:// URL, 'spark', or a spark:// or sc:// URL."
        )
    return None


def open_engine(
    options: Mapping[str, Any],
    stack: contextlib.ExitStack,
    duck: Callable[[Path | None], DuckEngine],
) -> Engine:
    """Connections of our own close with `stack`. `duck` opens one on a file, or in memory."""
    con, database, show_sql = (
        options.get("con"),
        options.get("database"),
        options.get("show_sql", False),
    )
    dialect = server_of(database) if con is None else _dialect_of(con)
    if con is None and not dialect:
        return duck(Path(database).expanduser() if database else None)
    for option in ("threads", "memory_limit", "database"):
        if option in options and (con is not None or option != "database"):
            raise OptionError(
                flag(option) + " cannot go with con or a server, which is left as it is."
            )
    if dialect == "postgres":
        with needing_extra(dialect):
            from dprevent.engines import postgres
        con = stack.enter_context(postgres.connect(str(database))) if con is None else con
        return postgres.PostgresEngine(con, show_sql=show_sql)
    if dialect == "spark":
        with needing_extra(dialect):
            from dprevent.engines import spark
        return spark.SparkEngine(
            spark.connect(str(database)) if con is None else con, show_sql=show_sql
        )
    assert con is not None
    return DuckEngine(con, show_sql=show_sql)


def _dialect_of(con: Any) -> str:
    """By what it can do, since dbt and connection pools hand out wrappers."""
    for dialect, attribute in (
        ("spark", "createDataFrame"),
        ("postgres", "pgconn"),
        ("duckdb", "from_arrow"),
    ):
        if hasattr(con, attribute):
            return dialect
    raise OptionError("con must be a DuckDB connection, a psycopg 3 connection or a SparkSession.")
