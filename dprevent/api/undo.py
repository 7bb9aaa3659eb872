"""`dprevent.undo`."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any, cast

from dprevent.api.python_call import python_call
from dprevent.engines.base import Relation
from dprevent.errors import OptionError, TableError, WriteError
from dprevent.model.columns import Field
from dprevent.options.declarations import UndoOptions
from dprevent.options.gather import gather
from dprevent.results.repairs import UndoResult
from dprevent.tables import change_log
from dprevent.tables.change_log import Log
from dprevent.tables.csv.layout import CsvLayout
from dprevent.tables.csv.source import CsvSource
from dprevent.tables.csv.splice import Cell
from dprevent.tables.database import DatabaseSource, names_a_file, require_table
from dprevent.tables.export import under_own_names
from dprevent.tables.files import FileSource
from dprevent.tables.fingerprints import depends_on_zone, possible_zones
from dprevent.tables.opening import locate
from dprevent.tables.outputs import staging
from dprevent.tables.session import Session, session
from dprevent.tables.source import PART_BITS, Source
from dprevent.tables.updates import apply_changes


@python_call(UndoOptions)
def undo(target: Any, **options: Any) -> UndoResult:
    """Restore what `clean` changed, from its change log.

    A data frame is left as it is, and the result's `table` is the restored one.
    """
    given = gather(options, UndoOptions)
    if "changes" not in given:
        raise OptionError("--changes is required: the log that clean wrote.")
    with session(given, write=True) as run:
        log = _read_log(run, given["changes"])
        source: Source
        if isinstance(target, str | Path) and not run.in_database:
            source = locate(run.files, target, run.scratch)
        else:
            keyed = run.in_database and log.about.get("table")
            source = run.open(target, (), log.about["key"] if keyed else None)
        if "output" in given and not isinstance(source, DatabaseSource):
            raise OptionError("--output names a new table, so it needs --database.")
        label = str(target) if isinstance(target, str | Path) else "the table"
        if not log.rows.rows:
            return UndoResult(label, 0, None if isinstance(target, str | Path) else target)
        if not log.about["parts"]:
            raise TableError(
                f"{given['changes']} is from a dry run or a conversion, which changed no table "
                "that could be restored."
            )
        _adopt_zone(source, log)
        if isinstance(source, DatabaseSource):
            return _restore_table(run, source, log)
        parts = _cleaned_parts(source, label, log)
        changes = _reversed(run, log, parts, log.about["columns"], None)
        if isinstance(source, FileSource):
            _restore_files(run, source, log, parts, changes)
            return UndoResult(label, changes.rows)
        frame = cast(Any, source).result(apply_changes(run.engine, source.table, changes))
        return UndoResult(label, changes.rows, frame)


def _read_log(run: Session, name: Path) -> Log:
    if run.in_database and not names_a_file(name):
        return change_log.read_table(
            run.engine, require_table(run.engine, str(name)).sql, str(name)
        )
    log = change_log.read_file(run.files, name)
    return Log(run.files.send(log.rows, run.engine), log.about)


def _adopt_zone(source: Source, log: Log) -> None:
    """Take the source's fingerprints in the time zone that a log which names none was written in."""
    if "zone" in log.about or isinstance(source, CsvSource) or not depends_on_zone(source.table):
        return
    for zone in possible_zones(source.engine, source.table):
        source.table = replace(source.table, zone=zone)
        now = dict(zip(source.parts, source.fingerprints(), strict=True))
        if all(now.get(name) in known.values() for name, known in log.about["parts"].items()):
            return
    raise TableError(
        f"{source.table.label} has changed since the run that this log describes, or that run was "
        "in another time zone. If so, set TZ to that zone."
    )


def _restore_table(run: Session, source: DatabaseSource, log: Log) -> UndoResult:
    described = log.about.get("table")
    if str(source.name).lower() != str(described).lower():
        raise TableError(f"This log describes {described or 'a file'}, not {source.name}.")
    output = run.options.get("output")
    copy = source.new_table(str(output), "--output") if output else None
    source.prepare_change(in_place=not copy)
    places = {name: source.table.field(name, "--changes").position for name in log.about["columns"]}
    changes = _reversed(
        run, log, _cleaned_parts(source, source.table.label, log), places, source.key
    )
    edits = apply_changes(run.engine, source.table, changes)
    with source.writing(in_place=not copy):
        if copy:
            source.create(copy, under_own_names(run.engine, edits.table))
        else:
            source.update(edits)
    return UndoResult(str(copy or source.name), changes.rows)


def _restore_files(
    run: Session, source: FileSource, log: Log, parts: dict[str, int], changes: Relation
) -> None:
    with staging() as outputs:
        targets = {part: outputs.stage(source.paths[part]) for part in parts.values()}
        if isinstance(source, CsvSource):
            cells = cast(Iterator[Cell], run.files.stream("tables/log_fields", changes=changes))
            restored = [source.restore(CsvLayout(**log.about["layout"]), cells, targets[0])]
        else:
            edits = apply_changes(run.engine, source.table, changes)
            restored = source.write(edits, targets, source.root).fingerprints()
        if any(
            restored[part] != log.about["parts"][name]["before"] for name, part in parts.items()
        ):
            raise WriteError(
                f"The log does not lead back to the original {source.root}: it was edited."
            )
        outputs.commit(source.check_unchanged)


def _cleaned_parts(source: Source, label: str, log: Log) -> dict[str, int]:
    """The parts that hold the log's changes. After an interruption, some may not."""
    now = dict(zip(source.parts, source.fingerprints(), strict=True))
    cleaned = {}
    for name, known in log.about["parts"].items():
        if now.get(name) == known["after"]:
            cleaned[name] = source.parts.index(name)
        elif now.get(name) != known["before"]:
            raise TableError(
                f"{Path(label, name)} is not the table that this log describes, or has changed "
                "since. If it was cleaned again, undo the later run first."
            )
    if not cleaned:
        raise TableError(f"{label} is already as it was before the run that this log describes.")
    return cleaned


def _reversed(
    run: Session, log: Log, parts: dict[str, int], columns: dict[str, int], key: Field | None
) -> Relation:
    return run.engine.table(
        "tables/log_reversed", log=log.rows, columns=columns, key=key, parts=parts, bits=PART_BITS
    )
