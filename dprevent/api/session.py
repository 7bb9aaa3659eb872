"""The connection, scratch space and source of one call."""

import contextlib
import os
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from dprevent.discovery.given_rules import COLUMNS as RULE_COLUMNS
from dprevent.engines.duck import DuckEngine, connect
from dprevent.errors import DpreventError, EngineError, OptionError, TableError
from dprevent.model.settings import Settings, flag, whole
from dprevent.tables.opening import open_file, refuse_text_options
from dprevent.tables.source import Source, Table


@dataclass(frozen=True)
class Session:
    engine: DuckEngine
    scratch: Path
    options: Mapping[str, Any]

    @property
    def in_database(self) -> bool:
        return "database" in self.options or "con" in self.options

    def open(self, source: Any, wanted: Sequence[str], key: str | None) -> Source:
        """`wanted` are conditions whose columns the table should have."""
        if not isinstance(source, str | os.PathLike):
            raise TableError(
                f"A source is a path or a table's name, not a {type(source).__name__}."
            )
        opened: Source
        if self.in_database:
            from dprevent.tables.database import DatabaseSource

            refuse_text_options(self.options)
            opened = DatabaseSource(self.engine, str(source), key)
        else:
            opened = open_file(self.engine, source, self.options, wanted, self._folder())
        if key:
            opened.check_key(opened.table.field(key, "--key"))
        return opened

    def outside(self, settings: Settings) -> Table | None:
        """The table of --background or --background-rules."""
        if settings.background:
            return open_file(
                self.engine, settings.background, {}, settings.protected, self._folder()
            ).table
        if settings.background_rules:
            return open_file(
                self.engine, settings.background_rules, {}, RULE_COLUMNS, self._folder()
            ).table
        return None

    def _folder(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self.scratch))


@contextlib.contextmanager
def session(options: Mapping[str, Any], *, write: bool = False) -> Iterator[Session]:
    """Leaves no scratch file or table behind, and turns failures of the system into our errors."""
    try:
        with contextlib.ExitStack() as stack:
            scratch = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="dprevent-")))
            if "con" in options:
                connection = _borrow(options)
            else:
                connection = stack.enter_context(
                    connect(
                        options.get("database"),
                        write=write,
                        scratch=scratch,
                        threads=whole("threads", options["threads"], 1)
                        if "threads" in options
                        else None,
                        memory=options.get("memory_limit"),
                    )
                )
            engine = DuckEngine(
                connection, borrowed="con" in options, show_sql=options.get("show_sql", False)
            )
            if "con" in options:
                stack.enter_context(engine.scope())
            yield Session(engine, scratch, options)
    except OSError as error:
        where = f"{error.filename}: " if error.filename else ""
        raise DpreventError(f"{where}{error.strerror or error}.") from error
    except EngineError as error:
        if error.cause.startswith("Out of Memory"):
            raise DpreventError(
                "The engine ran out of memory. Raise --memory-limit, lower --threads, or shrink "
                "the audit with --min-support or --max-context."
            ) from error
        raise


def _borrow(options: Mapping[str, Any]) -> Any:
    for option in ("database", "threads", "memory_limit"):
        if option in options:
            raise OptionError(f"{flag(option)} cannot go with con: a connection is left as it is.")
    if not hasattr(options["con"], "execute"):
        raise OptionError("con must be a DuckDB connection.")
    return options["con"]
