"""`dprevent.undo`."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, Unpack, cast

from dprevent.api.options import gather
from dprevent.api.session import Session, session
from dprevent.engines.base import Relation
from dprevent.errors import OptionError, TableError, WriteError
from dprevent.model.options import UndoOptions
from dprevent.model.results import UndoResult
from dprevent.model.terms import Field
from dprevent.tables.change_log import Log, read_log
from dprevent.tables.csv_layout import CsvLayout
from dprevent.tables.csv_source import CsvSource
from dprevent.tables.csv_splice import Cell
from dprevent.tables.database import DatabaseSource
from dprevent.tables.opening import locate
from dprevent.tables.outputs import staging
from dprevent.tables.source import PART_BITS, Source
from dprevent.tables.updates import apply_changes


def undo(target: Any, **options: Unpack[UndoOptions]) -> UndoResult:
    """Restore what `clean` changed, from its change log.

    undo("loans.csv", changes="loans.csv.changes.csv")
    """
    given = gather(options, UndoOptions)
    if "changes" not in given:
        raise OptionError("--changes is required: the log that clean wrote.")
    with session(given, write=True) as run:
        log = read_log(run.engine, given["changes"])
        if not log.rows.rows:
            run.open(target, (), None) if run.in_database else locate(
                run.engine, target, run.scratch
            )
            return UndoResult(str(target), 0)
        if not log.about["parts"]:
            raise TableError(
                f"{given['changes']} is from a dry run or a conversion, which changed no table "
                "that could be restored."
            )
        restore = _restore_table if run.in_database else _restore_files
        return UndoResult(str(target), restore(run, target, log))


def _restore_table(run: Session, target: Any, log: Log) -> int:
    keyed = not any(part["after"] for part in log.about["parts"].values())
    with run.engine.transaction():
        source = cast(DatabaseSource, run.open(target, (), log.about["key"] if keyed else None))
        source.check_changeable(in_place=True)
        if source.local_name != log.about["table"]:
            raise TableError(
                f"This log describes {log.about['table'] or 'a file'}, not {source.local_name}."
            )
        places = {
            name: source.table.field(name, "--changes").position for name in log.about["columns"]
        }
        changes = _reversed(run, log, _cleaned_parts(source, target, log), places, source.key)
        edits = apply_changes(run.engine, source.table, changes)
        source.update(edits)
        return changes.rows


def _restore_files(run: Session, target: Any, log: Log) -> int:
    source = locate(run.engine, target, run.scratch)
    parts = _cleaned_parts(source, target, log)
    changes = _reversed(run, log, parts, log.about["columns"], None)
    with staging() as outputs:
        targets = {part: outputs.stage(source.paths[part]) for part in parts.values()}
        if isinstance(source, CsvSource):
            cells = cast(Iterator[Cell], run.engine.stream("tables/log_fields", changes=changes))
            restored = [source.restore(CsvLayout(**log.about["layout"]), cells, targets[0])]
        else:
            edits = apply_changes(run.engine, source.table, changes)
            restored = source.write(edits, targets, source.root).fingerprints()
        if any(
            restored[part] != log.about["parts"][name]["before"] for name, part in parts.items()
        ):
            raise WriteError(f"The log does not lead back to the original {target}: it was edited.")
        outputs.flush()
        source.check_unchanged()
        outputs.publish()
    return changes.rows


def _cleaned_parts(source: Source, target: Path, log: Log) -> dict[str, int]:
    """The parts that hold the log's changes. After an interruption, some may not."""
    now = dict(zip(source.parts, source.fingerprints(), strict=True))
    cleaned = {}
    for name, known in log.about["parts"].items():
        if now.get(name) == known["after"]:
            cleaned[name] = source.parts.index(name)
        elif now.get(name) != known["before"]:
            raise TableError(
                f"{Path(target, name)} is not the table that this log describes, or has changed "
                "since. If it was cleaned again, undo the later run first."
            )
    if not cleaned:
        raise TableError(f"{target} is already as it was before the run that this log describes.")
    return cleaned


def _reversed(
    run: Session, log: Log, parts: dict[str, int], columns: dict[str, int], key: Field | None
) -> Relation:
    return run.engine.table(
        "tables/log_reversed", log=log.rows, columns=columns, key=key, parts=parts, bits=PART_BITS
    )
