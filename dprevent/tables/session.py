"""The connection, scratch space and sources of one call."""

import contextlib
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from dprevent.engines.base import Engine, Relation
from dprevent.engines.choose import open_engine
from dprevent.engines.dialects import DIALECTS
from dprevent.engines.duck import DuckEngine, connect
from dprevent.errors import DpreventError, EngineError, flag
from dprevent.model.settings import Settings
from dprevent.options.declarations import EngineOptions
from dprevent.options.parsing import one_of
from dprevent.tables import change_log
from dprevent.tables.database import names_a_file
from dprevent.tables.opening import locate
from dprevent.tables.source import Source, Table
from dprevent.tables.structs import flatten


@dataclass(frozen=True)
class Session:
    engine: Engine  # where the table is counted
    files: DuckEngine  # where files are read and written: the same, unless that is a server
    scratch: Path
    options: Mapping[str, Any]

    @property
    def in_database(self) -> bool:
        return "database" in self.options or "con" in self.options

    @property
    def script_dialect(self) -> str:
        """That of exported SQL."""
        return one_of("dialect", self.options.get("dialect", self.engine.dialect), DIALECTS)

    def locate(self, source: Any, key: str | None) -> Source:
        """A source that is not read yet, which is all that `undo` needs."""
        con = self.options.get("con")
        return locate(
            self.engine, source, self.scratch, in_database=self.in_database, key=key, con=con
        )

    def open(self, source: Any, wanted: Sequence[str], key: str | None) -> Source:
        """`wanted` are conditions whose columns the table should have."""
        self.engine.stages.begin("Reading")
        opened = self.locate(source, key)
        opened.read(self.options, wanted)
        opened.flat = flatten(opened.engine, opened.table)
        if key:
            opened.check_key(opened.table.field(key, flag("key")))
        return opened

    def outside(self, settings: Settings) -> Table | None:
        """The table of --background or --background-rules: a file, a frame or a database table."""
        source = (
            settings.background if settings.background is not None else settings.background_rules
        )
        if source is None:
            return None
        in_database = self.in_database and isinstance(source, Path) and not source.exists()
        engine = self.engine if in_database else self.files
        opened = locate(engine, source, self.scratch, in_database=in_database)
        opened.read({}, ("beta1", "beta2") if settings.background is None else settings.protected)
        table = flatten(engine, opened.table)
        return replace(table, rows=engine.send(table.rows, self.engine))

    def read_log(self, name: Path) -> change_log.Log:
        """A change log, from a table or a file, in the engine of the source."""
        if self.in_database and not names_a_file(name):
            stored = self.engine.require_table(str(name))
            return change_log.read_table(self.engine, stored.sql, str(name))
        log = change_log.read_file(self.files, name)
        return replace(log, rows=self.files.send(log.rows, self.engine))

    def local(self, rows: Relation) -> Relation:
        """A small result, where it can be written to a file."""
        return self.engine.send(rows, self.files)


def names_new_tables(options: Mapping[str, Any]) -> bool:
    """Whether a database would have to be opened for writing, to take the outputs."""
    return any(not names_a_file(options[name]) for name in ("output", "changes") if name in options)


@contextlib.contextmanager
def session(options: Mapping[str, Any], *, write: bool = False) -> Iterator[Session]:
    """Leaves no scratch file or table behind."""
    with as_our_errors(), contextlib.ExitStack() as stack:
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="dprevent-")))

        def duck(database: Path | None) -> DuckEngine:
            threads = EngineOptions.parse(options).threads
            own = connect(
                database,
                write=write,
                scratch=scratch,
                threads=threads,
                memory=options.get("memory_limit"),
            )
            return DuckEngine(
                stack.enter_context(own),
                borrowed=False,
                show_sql=options.get("show_sql", False),
            )

        engine = open_engine(options, stack, duck)
        files = engine if isinstance(engine, DuckEngine) else duck(None)
        stack.enter_context(engine.session(write=write))
        yield Session(engine, files, scratch, options)


@contextlib.contextmanager
def as_our_errors() -> Iterator[None]:
    """Turns failures of the system into messages."""
    try:
        yield
    except OSError as error:
        where = f"{error.filename}: " if error.filename else ""
        raise DpreventError(f"{where}{error.strerror or error}.") from error
    except EngineError as error:
        if error.cause.startswith("Out of Memory"):
            raise DpreventError(
                "The engine ran out of memory. Raise "
                + flag("memory_limit")
                + ", lower "
                + flag("threads")
                + ", or shrink an audit with "
                + flag("min_support")
                + " or "
                + flag("max_context")
                + "."
            ) from error
        raise
