"""The digest of a table's values that a change log stores, and the time zone that it is taken in.

An instant inside a struct, list or map is digested as text, which shows a zone. That is UTC, and a
log says so. A log that does not was written in the zone of its machine, which `undo` must find.
"""

import contextlib
import hashlib
import json
import re
from collections.abc import Iterator
from typing import Any

import duckdb

from dprevent.engines.base import Engine
from dprevent.engines.duck import DuckEngine
from dprevent.engines.templates import render
from dprevent.tables.source import PART_BITS, Table

_MOST_CELLS_TO_SEARCH = 200_000  # each of several hundred zones costs a scan of the table


def digest_contents(engine: Engine, table: Table) -> dict[int, str]:
    """A digest of the values in each part that has rows, however they are encoded."""
    nested = [field for field in table.fields if field.sql_type.endswith(("]", ")"))]
    with _in_zone(engine, table.zone) if depends_on_zone(table) else contextlib.nullcontext():
        found = engine.fetch(
            "tables/fingerprint",
            rows=table.rows,
            fields=table.fields,
            nested=nested,
            bits=PART_BITS,
        )
    sums: dict[int, list[Any]] = {}
    for row in found:
        sums.setdefault(row.part, [table.names, int(row.records)]).append(int(row.digest))
    return {
        part: hashlib.sha256(json.dumps(own).encode()).hexdigest() for part, own in sums.items()
    }


def depends_on_zone(table: Table) -> bool:
    return any(
        field.storage == "other" and re.search("TIMESTAMPTZ|WITH TIME ZONE", field.sql_type)
        for field in table.fields
    )


def possible_zones(engine: Engine, table: Table) -> Iterator[str]:
    """The zones that a log which names none may have been written in, the likeliest first."""
    yield "UTC"
    with duckdb.connect() as untouched:
        yield untouched.execute(render("engines/settings.zone")).fetchall()[0][0]
    if table.records * len(table.fields) <= _MOST_CELLS_TO_SEARCH:
        yield from (row.name for row in engine.fetch("engines/settings.zones"))


def _in_zone(engine: Engine, zone: str) -> contextlib.AbstractContextManager[None]:
    assert isinstance(engine, DuckEngine)  # on a server, rows go by key and have no digest
    return engine.settings({"TimeZone": zone})
