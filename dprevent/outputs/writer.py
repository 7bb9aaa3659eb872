"""The one writer. It puts tables, logs and side files where they were planned, all or nothing."""

import contextlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from dprevent.engines.base import Relation
from dprevent.engines.names import TableName
from dprevent.errors import WriteError
from dprevent.model.columns import Field
from dprevent.outputs.plans import Plan
from dprevent.outputs.staging import StagedFiles
from dprevent.tables.change_log import Log, log_rows
from dprevent.tables.export import MARKED, convert, export, under_own_names
from dprevent.tables.script import write_script
from dprevent.tables.session import as_our_errors
from dprevent.tables.source import PART_BITS, Edits, Table, Written
from dprevent.tables.undoing import reversed_changes
from dprevent.tables.updates import apply_changes


@dataclass(frozen=True)
class Delivered:
    names: tuple[str, ...] = ()  # of the files and tables that were written
    frame: Any = None  # the table as a data frame, if one came in


class Writer(StagedFiles):
    """Knows no kind of source. Each method for a table also commits the files staged before it."""

    def write_repair(self, plan: Plan, made: Edits | Table) -> Delivered:
        """`made` is the source with changed cells, or reshaped. The log is named first."""
        source, target = plan.source, plan.target
        with source.writing(target):
            if isinstance(made, Edits):
                self._write_edits(plan, made)
            table = made.table if isinstance(made, Edits) else made
            self._write_anew(plan, table, mode=_copy_mode(plan), for_others=False)
            if target.in_place and isinstance(made, Edits):
                source.update(made)
            frame = None if plan.session.options.get("dry_run") else source.as_frame(made)
            files = self.commit(source.check_unchanged)
        log_file = plan.log_file.resolve() if plan.log_file else None
        files.sort(key=lambda path: path != log_file)
        return Delivered(_names(plan.log_table, *files, target.table), frame)

    def write_new_table(self, plan: Plan, table: Table, kept: Mapping[str, Field]) -> Delivered:
        """A table for others, made from the source. `kept` has the fields that it took as they are."""
        source, target = plan.source, plan.target
        with source.engine.transaction() if target.table else contextlib.nullcontext():
            self._write_anew(plan, table, mode=None, for_others=True)
            frame = source.as_new_frame(table, kept)
            files = self.commit(source.check_unchanged)
        return Delivered(_names(*reversed(files), target.table), frame)

    def undo(self, plan: Plan, log: Log, parts: dict[str, int]) -> tuple[int, Delivered]:
        """Take the log's changes back in `parts`, and give the number of cells."""
        source, copies = plan.source, plan.target.copies
        changes = reversed_changes(source, log, parts)
        if not copies:
            edits = apply_changes(source.engine, source.table, changes)
            return changes.rows, self.write_repair(plan, edits)
        staged = {part: self.stage(copies[part]) for part in parts.values()}
        restored = source.restore(log.about, changes, plan.target, staged)
        if any(restored[n] != log.about["parts"][name]["before"] for name, n in parts.items()):
            raise WriteError(
                f"The log does not lead back to the original {source.label}: it was edited."
            )
        self.commit(source.check_unchanged)
        return changes.rows, Delivered()

    def _write_anew(self, plan: Plan, table: Table, *, mode: int | None, for_others: bool) -> None:
        """As a new table in the database, or as a file in the format that its name asks for."""
        target, session = plan.target, plan.session
        if target.table and not target.in_place:
            session.engine.create(target.table.sql, under_own_names(session.engine, table))
        if target.file:
            staged = self.stage(target.file, mode=mode)
            convert(session.files, table, staged, target.file, for_others=for_others)

    def _write_edits(self, plan: Plan, edits: Edits) -> None:
        """The log is staged first, so it is safe on disk before the source is replaced."""
        source, session = plan.source, plan.session
        log = self.stage(plan.log_file, mode=source.mode & 0o600) if plan.log_file else None
        if script := session.options.get("sql"):
            write_script(
                session.engine,
                source.table,
                edits,
                self.stage(script, mode=_copy_mode(plan)),
                name=source.sql_name,
                verbatim=session.options.get("sql_table"),
                key=plan.key,
                dialect=session.script_dialect,
            )
        written = source.write(edits, plan.target, self._stage_copies(plan, edits))
        if plan.log_table:
            session.engine.create(plan.log_table.sql, _log_rows(plan, edits, written))
        elif log and plan.log_file:
            rows = session.local(_log_rows(plan, edits, written))
            export(session.files, rows, log, plan.log_file, inert=MARKED)

    def _stage_copies(self, plan: Plan, edits: Edits) -> dict[int, Path]:
        """In place, only the files that hold a change are replaced."""
        copies = plan.target.copies
        if not (copies and plan.target.in_place):
            return {part: self.stage(path, mode=_copy_mode(plan)) for part, path in copies.items()}
        changed = plan.source.engine.fetch(
            "tables/edits.changed_parts", changes=edits.changes, bits=PART_BITS
        )
        return {row.part: self.stage(copies[row.part]) for row in changed}


@contextlib.contextmanager
def writing() -> Iterator[Writer]:
    """What has not been committed at the end is discarded."""
    with as_our_errors():
        writer = Writer()
        try:
            yield writer
        finally:
            writer.discard()


def _copy_mode(plan: Plan) -> int:
    """A file made from the source allows no more than the source does, but its owner may write."""
    return plan.source.mode | 0o200


def _log_rows(plan: Plan, edits: Edits, written: Written) -> Relation:
    source = plan.source
    after = written.fingerprints() if edits.changes.rows else []
    before = source.fingerprints() if after else []
    about = {
        **source.log_details(plan.target),
        "cells": edits.changes.rows,
        "in_place": plan.target.in_place,
        "key": plan.key.name if plan.key else None,
        "parts": {
            name: {"before": old, "after": new}
            for name, old, new in zip(source.parts, before, after, strict=False)
            if old != new or not new
        },
    }
    return log_rows(
        source.engine,
        source.table,
        edits,
        about=about,
        key=plan.key,
        parts=source.parts if source.table.ordered else None,
        old_text=written.old_text,
    )


def _names(*places: Path | TableName | None) -> tuple[str, ...]:
    """Files below the working folder go by their relative names."""
    here = Path.cwd()
    return tuple(
        str(p.relative_to(here) if isinstance(p, Path) and p.is_relative_to(here) else p)
        for p in places
        if p
    )
