"""The change log: one row per changed cell, with all that `undo` needs. See docs/files.md."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from dprevent.engines.base import Engine, Relation
from dprevent.engines.duck import DuckEngine
from dprevent.errors import EngineError, TableError, flag
from dprevent.model.columns import Field
from dprevent.tables.export import read_export
from dprevent.tables.files import is_parquet_name
from dprevent.tables.source import PART_BITS, Edits, Table

FORMAT = 1
_MARKER = "dprevent_log_v"
_COLUMNS = ["step", "row", "column", "old", "new", "reason", "file", "record", "old_text"]


@dataclass(frozen=True)
class Log:
    rows: Relation
    about: dict[str, Any]  # empty if nothing was changed


def log_rows(
    engine: Engine,
    table: Table,
    edits: Edits,
    *,
    about: dict[str, Any],
    key: Field | None,
    parts: Sequence[str] | None,
    old_text: Relation | None,
) -> Relation:
    """`parts` names the source's files, and is None where rows go by key alone."""
    columns = {field.name: field.position for field in edits.fields}
    about = {**about, "columns": columns, "zone": table.zone}
    return engine.view(
        "tables/log.write",
        changes=edits.changes,
        fields=edits.fields,
        rows=table.rows,
        key=key,
        numbered=bool(parts),
        files=None if parts == [""] else parts,
        old_text=old_text,
        bits=PART_BITS,
        marker=f"{_MARKER}{FORMAT}",
        about=json.dumps(about),
    )


def read_file(engine: DuckEngine, path: Path) -> Log:
    if not path.is_file():
        raise TableError(flag("changes") + f": there is no file {path}.")
    try:
        stored = read_export(engine, path)
        return read_table(engine, stored.name, str(path), inert=not is_parquet_name(path))
    except (EngineError, ValueError) as error:
        raise TableError(f"{path} is not a whole change log: {error}") from error


def read_table(engine: Engine, stored: str, label: str, *, inert: bool = False) -> Log:
    names = [column.column_name for column in engine.describe(stored)]
    version = names[-1].removeprefix(_MARKER) if names[-1].startswith(_MARKER) else None
    if version and version != str(FORMAT):
        raise TableError(f"{label} is a log of format {version}, which needs a newer dprevent.")
    if names[:-1] != _COLUMNS or not version:
        raise TableError(f"{label} is not a change log that dprevent wrote.")
    rows = engine.table("tables/log.read", stored=stored, marker=names[-1], inert=inert)
    about = json.loads(engine.one("tables/log.about", log=rows).about or "{}")
    if rows.rows != about.get("cells", 0):
        raise TableError(f"{label} is not a whole change log: rows were added or removed.")
    return Log(rows, about)
