"""Put a repair where the user asked: a new file, the source itself, a log, a script."""

import dataclasses
from pathlib import Path
from typing import Any

from dprevent.api.session import Session
from dprevent.api.side_files import input_files
from dprevent.engines.templates import identifier
from dprevent.errors import DpreventError, OptionError, WriteError
from dprevent.model.settings import flag
from dprevent.tables import change_log
from dprevent.tables.csv_source import CsvSource
from dprevent.tables.database import DatabaseSource
from dprevent.tables.export import convert
from dprevent.tables.files import FileSource, Written, is_parquet_name
from dprevent.tables.outputs import Outputs, check_targets
from dprevent.tables.script import write_script
from dprevent.tables.source import PART_BITS, Edits, Source, Table

_TEXT_SUFFIXES = (".csv", ".tsv", ".txt", ".gz")


class Delivery:
    """Checks every destination when it is made, before any work is spent on the repair."""

    def __init__(
        self, session: Session, source: Source, outputs: Outputs, *, reshapes: bool
    ) -> None:
        self._engine, self._options = session.engine, session.options
        self._source, self._outputs = source, outputs
        options = self._options
        self._in_place: bool = options.get("in_place", False)
        self._output: Path | None = options.get("output")
        self._key = source.table.field(options["key"], "--key") if "key" in options else None
        self._log: Path | None = options.get("changes")
        if self._in_place and not self._log:
            self._log = change_log.default_path(self._home())
        self._copies = None if reshapes else self._plan_copies()
        self._check()

    def _home(self) -> Path:
        """What the default log is named after."""
        if isinstance(self._source, FileSource):
            return self._source.root.absolute()
        name = "".join(c if c.isalnum() or c in "._-" else "_" for c in self._source.table.label)
        database = self._options.get("database")
        return database.with_name(f"{database.name}.{name}") if database else Path(name)

    def _plan_copies(self) -> dict[int, Path] | None:
        """Where each of the source's files goes, or None if the table is not written as files."""
        source, output = self._source, self._output
        if not isinstance(source, FileSource):
            return None
        if self._in_place:
            return dict(enumerate(source.paths))
        if output is None:
            return None
        one_file = is_parquet_name(output) or output.suffix.lower() in _TEXT_SUFFIXES
        if source.parts != [""]:
            return None if one_file else {n: output / part for n, part in enumerate(source.parts)}
        if output.suffix.lower() == ".tsv" and source.table.delimiter != "\t":
            return None
        return {0: output} if not one_file or source.is_parquet == is_parquet_name(output) else None

    def _check(self) -> None:
        source, options, force = self._source, self._options, self._options.get("force", False)
        if isinstance(source, DatabaseSource):
            source.check_changeable(in_place=self._in_place)
        elif "sql" in options and not self._key and len(source.parts) > 1:
            raise OptionError("--sql needs --key, since the rows are in several files.")
        named = {n: options[n] for n in ("findings", "save_config", "sql") if n in options}
        if self._log:
            named["changes"] = self._log
        if output := self._output:
            if isinstance(source, FileSource) and source.root.is_dir():
                inside = output.resolve().is_relative_to(source.root.resolve())
                if inside and self._copies:
                    raise WriteError(f"--output: {output} is inside the source's folder.")
            if not self._copies or self._copies[0] == output:
                named["output"] = output
            elif output.exists() and (not output.is_dir() or any(output.iterdir())):
                copies = set(self._copies.values())
                if not force or any(p not in copies for p in output.rglob("*") if p.is_file()):
                    raise WriteError(f"--output: the folder {output} is not empty.")
        for name, path in named.items():
            self._check_not_a_log(flag(name), path)
        check_targets(
            ((flag(name), path, force) for name, path in named.items()),
            input_files(source, options),
        )

    def _check_not_a_log(self, option: str, log: Path) -> None:
        """The log of a change in place is the only way back, so nothing overwrites it."""
        if not log.is_file():
            return
        with log.open("rb") as file:
            if not file.read(15).startswith((b"step", b"PAR1", b"\x1f\x8b")):
                return
        try:
            precious = change_log.read_log(self._engine, log).about.get("in_place", False)
        except DpreventError:
            precious = False
        if precious:
            raise WriteError(
                f"{option}: {log} is needed to undo an earlier run. Choose another name."
            )

    def deliver(self, edits: Edits | Table) -> tuple[str, ...]:
        """The log is safe on disk before the table that it describes is replaced."""
        source, outputs = self._source, self._outputs
        mode = source.mode if isinstance(source, FileSource) else 0o666
        if isinstance(edits, Edits):
            self._stage(edits, mode)
        elif self._output:
            convert(
                self._engine, edits, outputs.stage(self._output, mode=mode | 0o200), self._output
            )
        outputs.flush()
        if isinstance(source, FileSource):
            source.check_unchanged()
        published = [str(path) for path in outputs.publish()]
        if self._in_place and isinstance(source, DatabaseSource):
            published.append(source.table.label)
        return tuple(published)

    def _stage(self, edits: Edits, mode: int) -> None:
        source, outputs = self._source, self._outputs
        log = outputs.stage(self._log, mode=mode & 0o600) if self._log else None
        if script := self._options.get("sql"):
            name = source.name if isinstance(source, DatabaseSource) else self._script_name()
            path = outputs.stage(script, mode=mode | 0o200)
            write_script(self._engine, source.table, edits, path, name=name, key=self._key)
        before = source.fingerprints() if log and edits.changes.rows else []
        written = self._write_table(edits, mode)
        if log:
            self._write_log(edits, log, before, written)

    def _script_name(self) -> str:
        return identifier(self._home().name.partition(".")[0])

    def _write_table(self, edits: Edits, mode: int) -> Written:
        source, outputs, engine = self._source, self._outputs, self._engine
        if isinstance(source, DatabaseSource) and self._in_place:
            return Written(source.update(edits).copy)
        if isinstance(source, FileSource) and self._copies:
            found = engine.fetch("tables/changed_parts", changes=edits.changes, bits=PART_BITS)
            changed = {row.part for row in found}
            targets = {
                part: outputs.stage(path, mode=None if self._in_place else mode | 0o200)
                for part, path in self._copies.items()
                if part in changed or not self._in_place
            }
            name = self._output or source.root
            return source.write(edits, targets, name) if targets else Written()
        if self._output:
            convert(
                engine, edits.table, outputs.stage(self._output, mode=mode | 0o200), self._output
            )
        return Written()

    def _write_log(self, edits: Edits, path: Path, before: list[str], written: Written) -> None:
        source = self._source
        assert self._log
        parts = source.parts
        about: dict[str, Any] = {
            "cells": edits.changes.rows,
            "in_place": self._in_place,
            "table": source.local_name if isinstance(source, DatabaseSource) else None,
            "key": self._key.name if self._key else None,
            "parts": {
                parts[part]: {"before": before[part], "after": after}
                for part, after in enumerate(written.fingerprints() if before else [])
                if before[part] != after or not after
            },
        }
        if isinstance(source, CsvSource):
            about["layout"] = dataclasses.asdict(source.layout)
        change_log.write_log(
            self._engine,
            source.table,
            edits,
            path,
            self._log,
            about=about,
            key=self._key,
            parts=None if isinstance(source, DatabaseSource) and self._key else parts,
            old_text=written.old_text,
        )
