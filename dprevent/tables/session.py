"""The connection, scratch space and sources of one call."""

import contextlib
import os
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from dprevent.engines.base import Engine, Relation
from dprevent.engines.choose import open_engine
from dprevent.engines.duck import DuckEngine, connect
from dprevent.errors import DpreventError, EngineError, TableError
from dprevent.model.settings import Settings
from dprevent.options.parsing import whole
from dprevent.tables.database import DatabaseSource
from dprevent.tables.opening import open_file, refuse_text_options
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

    def open(self, source: Any, wanted: Sequence[str], key: str | None) -> Source:
        """`wanted` are conditions whose columns the table should have."""
        self.engine.stages.begin("Reading")
        opened: Source
        if not isinstance(source, str | os.PathLike):
            from dprevent.tables.frames import FrameSource

            if self.engine is not self.files:
                raise TableError(
                    "With PostgreSQL or Spark, the source is the name of a table or view."
                )
            refuse_text_options(self.options)
            opened = FrameSource(self.files, source, self.options.get("con"))
        elif self.in_database:
            refuse_text_options(self.options)
            opened = DatabaseSource(self.engine, str(source), key)
        else:
            opened = open_file(self.files, source, self.options, wanted, self._folder())
        opened.flat = flatten(opened.engine, opened.table)
        if key:
            opened.check_key(opened.table.field(key, "--key"))
        return opened

    def outside(self, settings: Settings) -> Table | None:
        """The table of --background or --background-rules: a file, a frame or a database table."""
        source = (
            settings.background if settings.background is not None else settings.background_rules
        )
        if source is None:
            return None
        if not isinstance(source, Path):
            from dprevent.tables.frames import FrameSource

            table = FrameSource(self.files, source, None).table
        elif self.in_database and not source.exists():
            return flatten(self.engine, DatabaseSource(self.engine, str(source), None).table)
        else:
            wanted = ("beta1", "beta2") if settings.background is None else settings.protected
            table = open_file(self.files, source, {}, wanted, self._folder()).table
        table = flatten(self.files, table)
        return replace(table, rows=self.files.send(table.rows, self.engine))

    def local(self, rows: Relation) -> Relation:
        """A small result, where it can be written to a file."""
        return self.engine.send(rows, self.files)

    def _folder(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self.scratch))


@contextlib.contextmanager
def session(options: Mapping[str, Any], *, write: bool = False) -> Iterator[Session]:
    """Leaves no scratch file or table behind."""
    with as_our_errors(), contextlib.ExitStack() as stack:
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="dprevent-")))

        def duck(database: Path | None) -> DuckEngine:
            threads = whole("threads", options["threads"], 1) if "threads" in options else None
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
                "The engine ran out of memory. Raise --memory-limit, lower --threads, or shrink "
                "an audit with --min-support or --max-context."
            ) from error
        raise
