"""Match a change log to its source, and work out the changes that lead back."""

from dataclasses import replace
from pathlib import Path

from dprevent.engines.base import Relation
from dprevent.errors import TableError
from dprevent.tables.change_log import Log
from dprevent.tables.fingerprints import depends_on_zone, possible_zones
from dprevent.tables.source import PART_BITS, Source


def cleaned_parts(source: Source, log: Log, label: str) -> dict[str, int]:
    """The parts that hold the log's changes, with their numbers. After a crash, some may not."""
    _adopt_zone(source, log)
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


def reversed_changes(source: Source, log: Log, parts: dict[str, int]) -> Relation:
    return source.engine.table(
        "tables/log.reversed",
        log=log.rows,
        columns=source.logged_columns(log.about),
        key=source.key,
        parts=parts,
        bits=PART_BITS,
    )


def _adopt_zone(source: Source, log: Log) -> None:
    """Take the source's fingerprints in the time zone that a log which names none was written in."""
    if "zone" in log.about or source.fingerprints_bytes or not depends_on_zone(source.table):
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
