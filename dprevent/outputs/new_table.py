"""Put a table that was made from a source, but is not its copy, where the user asked."""

import contextlib
from collections.abc import Mapping
from typing import Any, cast

from dprevent.errors import WriteError
from dprevent.model.columns import Field
from dprevent.outputs.targets import input_files
from dprevent.tables.database import DatabaseSource
from dprevent.tables.export import convert, under_own_names
from dprevent.tables.files import FileSource
from dprevent.tables.outputs import Outputs, check_targets, nearby
from dprevent.tables.session import Session
from dprevent.tables.source import Source, Table


class NewTable:
    """Checks the destination when it is made, before any work is spent."""

    frame: Any = None  # the table as the kind of data frame that came in, once delivered

    def __init__(self, session: Session, source: Source, outputs: Outputs) -> None:
        self._session, self._source, self._outputs = session, source, outputs
        options = session.options
        self._file, self._table = options.get("output"), None
        if isinstance(source, DatabaseSource):
            self._file, self._table = source.destination(self._file)
        if self._file:
            inputs = input_files(source, options)
            if "report" in options and options["report"].resolve() == self._file.resolve():
                raise WriteError(f"--output: {self._file} is also the file of --report.")
            check_targets([("-o", self._file, options.get("force", False))], inputs)

    def deliver(self, table: Table, kept: Mapping[str, Field]) -> tuple[str, ...]:
        """`kept` has the source's field for each column of its own cells. Give the names of what was written."""
        source, engine = self._source, self._session.engine
        with engine.transaction() if self._table else contextlib.nullcontext():
            if self._table:
                engine.create(self._table.sql, under_own_names(engine, table))
            if self._file:
                staged = self._outputs.stage(self._file)
                convert(self._session.files, table, staged, self._file, for_others=True)
            if not isinstance(source, FileSource | DatabaseSource):
                self.frame = cast(Any, source).fresh(table, kept)
            files = self._outputs.commit(self._source.check_unchanged)
        return (*map(nearby, reversed(files)), *[str(self._table)] * bool(self._table))
