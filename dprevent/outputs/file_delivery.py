"""Deliver the repair of a file, a folder or a data frame."""

import dataclasses
from pathlib import Path
from typing import TYPE_CHECKING

from dprevent.errors import OptionError, WriteError
from dprevent.outputs.delivery import Delivery
from dprevent.tables import change_log
from dprevent.tables.csv.source import CsvSource
from dprevent.tables.export import convert
from dprevent.tables.files import FileSource, Written, is_parquet_name
from dprevent.tables.lakes import check_writable
from dprevent.tables.outputs import Outputs
from dprevent.tables.session import Session
from dprevent.tables.source import PART_BITS, Edits, Table

if TYPE_CHECKING:
    from dprevent.tables.frames import FrameSource

_TEXT_SUFFIXES = (".csv", ".tsv", ".txt", ".gz")


class FileDelivery(Delivery):
    _source: FileSource

    def __init__(
        self, session: Session, source: FileSource, outputs: Outputs, *, reshapes: bool
    ) -> None:
        super().__init__(session, source, outputs)
        self._mode = source.mode
        if self._in_place and not self._log:
            self._log = change_log.default_path(source.root.absolute())
        self._copies = None if reshapes else self._plan_copies()
        check_writable((self._copies or {}).values())
        output = self._output
        if output and self._copies and self._copies[0] != output:
            self._check_folder(output, set(self._copies.values()))
            output = None
        self._check_files(log=self._log, output=output, numbered=len(source.paths) == 1)

    def _plan_copies(self) -> dict[int, Path] | None:
        """Where each of the source's files goes, or None if the table is converted or not written."""
        source, output = self._source, self._output
        if self._in_place:
            return dict(enumerate(source.paths))
        if output is None or (output.suffix.lower() == ".tsv" and source.table.delimiter != "\t"):
            return None
        one_file = is_parquet_name(output) or output.suffix.lower() in _TEXT_SUFFIXES
        if source.parts != [""]:
            return None if one_file else {n: output / part for n, part in enumerate(source.parts)}
        return {0: output} if not one_file or source.is_parquet == is_parquet_name(output) else None

    def _check_folder(self, output: Path, copies: set[Path]) -> None:
        if output.resolve().is_relative_to(self._source.root.resolve()):
            raise WriteError(f"--output: {output} is inside the source's folder.")
        present = {path for path in [output, *output.rglob("*")] if path.is_file()}
        if present and not (self._options.get("force") and present <= copies):
            raise WriteError(f"--output: {output} exists, and is not an empty folder.")

    def deliver(self, made: Edits | Table) -> tuple[str, ...]:
        """The log is staged first, so it is safe on disk before the table is replaced."""
        if isinstance(made, Table):
            self._convert(made)
            return tuple(self._publish())
        source = self._source
        log = self._outputs.stage(self._log, mode=self._mode & 0o600) if self._log else None
        self._stage_script(made)
        written = self._write(made)
        if log:
            before, after = (
                (source.fingerprints(), written.fingerprints()) if made.changes.rows else ([], [])
            )
            layout = dataclasses.asdict(source.layout) if isinstance(source, CsvSource) else None
            self._write_log(
                self._log_rows(made, before, after, written.old_text, layout=layout), log
            )
        return tuple(self._publish())

    def _convert(self, table: Table) -> None:
        if self._output:
            convert(self._session.files, table, self._stage(self._output), self._output)

    def _write(self, edits: Edits) -> Written:
        if not self._copies:
            self._convert(edits.table)
            return Written()
        found = self._engine.fetch("tables/changed_parts", changes=edits.changes, bits=PART_BITS)
        changed = {row.part for row in found}
        stage = self._outputs.stage if self._in_place else self._stage
        targets = {
            n: stage(path) for n, path in self._copies.items() if n in changed or not self._in_place
        }
        return (
            self._source.write(edits, targets, self._output or self._source.root)
            if targets
            else Written()
        )


class FrameDelivery(Delivery):
    _source: "FrameSource"

    def __init__(self, session: Session, source: "FrameSource", outputs: Outputs) -> None:
        super().__init__(session, source, outputs)
        if self._in_place:
            raise OptionError(
                "A data frame is never changed in place. The result's `table` is the clean one."
            )
        self._check_files(log=self._log, output=self._output, numbered=True)

    def deliver(self, made: Edits | Table) -> tuple[str, ...]:
        source, table = self._source, made.table if isinstance(made, Edits) else made
        if isinstance(made, Edits):
            if self._log:
                rows = self._log_rows(made, source.fingerprints(), source.digest(table))
                self._write_log(rows, self._outputs.stage(self._log, mode=0o600))
            self._stage_script(made)
        if self._output:
            convert(self._session.files, table, self._stage(self._output), self._output)
        if not self._options.get("dry_run"):
            self.table = source.result(made)
        return tuple(self._publish())
