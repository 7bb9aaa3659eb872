"""Put a repair where the user asked. This is the part that every kind of source shares."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from dprevent.engines.base import Relation
from dprevent.errors import DpreventError, OptionError, WriteError
from dprevent.options.parsing import flag
from dprevent.outputs.side_files import script_dialect, table_name
from dprevent.outputs.targets import input_files
from dprevent.tables import change_log
from dprevent.tables.export import MARKED, export
from dprevent.tables.outputs import Outputs, check_targets, nearby
from dprevent.tables.script import write_script
from dprevent.tables.session import Session
from dprevent.tables.source import Edits, Source, Table


class Delivery(ABC):
    """Checks every destination when it is made, before any work is spent on the repair."""

    table: Any = None  # the cleaned data frame, once delivered

    def __init__(self, session: Session, source: Source, outputs: Outputs) -> None:
        self._session, self._engine, self._options = session, session.engine, session.options
        self._source, self._outputs = source, outputs
        self._in_place: bool = self._options.get("in_place", False)
        self._output: Path | None = self._options.get("output")
        self._log: Path | None = self._options.get("changes")
        self._key = (
            source.table.field(self._options["key"], "--key") if "key" in self._options else None
        )
        self._mode = 0o666  # the most access that a file made from the source may allow

    @abstractmethod
    def deliver(self, made: Edits | Table) -> tuple[str, ...]:
        """Give the names of what was written, the change log first."""

    def _check_files(self, *, log: Path | None, output: Path | None, numbered: bool) -> None:
        """`numbered` says whether a script could find rows by their record number."""
        options = self._options
        if (
            "sql" in options
            and not self._key
            and not (numbered and script_dialect(self._session) == "duckdb")
        ):
            raise OptionError("--sql needs --key here, to find the rows by.")
        named = {name: options.get(name) for name in ("findings", "save_config", "sql", "report")}
        targets = [
            (flag(n), path)
            for n, path in (named | {"changes": log, "output": output}).items()
            if path
        ]
        for option, path in targets:
            if self._is_log_of_change_in_place(path):
                raise WriteError(
                    f"{option}: {path} is needed to undo an earlier run. Choose another name."
                )
        force = options.get("force", False)
        check_targets(((*target, force) for target in targets), input_files(self._source, options))

    def _is_log_of_change_in_place(self, path: Path) -> bool:
        """Such a log is the only way back, so nothing overwrites it."""
        if not path.is_file():
            return False
        with path.open("rb") as file:
            if not file.read(4).startswith((b"step", b"PAR1", b"\x1f\x8b")):
                return False
        try:
            return bool(change_log.read_file(self._session.files, path).about.get("in_place"))
        except DpreventError:
            return False

    def _stage(self, path: Path) -> Path:
        return self._outputs.stage(path, mode=self._mode | 0o200)

    def _stage_script(self, edits: Edits) -> None:
        if script := self._options.get("sql"):
            write_script(
                self._engine,
                self._source.table,
                edits,
                self._stage(script),
                name=table_name(self._source),
                verbatim=self._options.get("sql_table"),
                key=self._key,
                dialect=script_dialect(self._session),
            )

    def _log_rows(
        self,
        edits: Edits,
        before: Sequence[str],
        after: Sequence[str],
        old_text: Relation | None = None,
        **about: Any,
    ) -> Relation:
        """`before` and `after` are the fingerprints of the source's parts, if a table was written."""
        source = self._source
        parts = {
            name: {"before": old, "after": new}
            for name, old, new in zip(source.parts, before, after, strict=False)
            if old != new or not new
        }
        key = self._key.name if self._key else None
        about |= {
            "cells": edits.changes.rows,
            "in_place": self._in_place,
            "key": key,
            "parts": parts,
        }
        numbered = source.parts if source.table.ordered else None
        return change_log.log_rows(
            self._engine,
            source.table,
            edits,
            about=about,
            key=self._key,
            parts=numbered,
            old_text=old_text,
        )

    def _write_log(self, rows: Relation, staged: Path) -> None:
        assert self._log
        export(self._session.files, self._session.local(rows), staged, self._log, inert=MARKED)

    def _publish(self) -> list[str]:
        log = self._log.resolve() if self._log else None
        return [
            nearby(path)
            for path in sorted(
                self._outputs.commit(self._source.check_unchanged), key=lambda path: path != log
            )
        ]
