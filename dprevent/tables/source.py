"""The source seam: rows with an opaque id, columns by position, and a way to write edits back."""

import hashlib
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from dprevent.engines.base import Engine, Relation
from dprevent.errors import LimitError, TableError
from dprevent.model import limits
from dprevent.model.columns import Field, Storage
from dprevent.model.conditions import find_column
from dprevent.text import counted, fold

PART_BITS = 40  # a row's id is its file's number, shifted by this, plus its record number


@dataclass(frozen=True)
class Table:
    label: str
    fields: tuple[Field, ...]
    rows: Relation  # row_id, c0, c1, ...
    records: int
    delimiter: str | None = None
    notes: tuple[str, ...] = ()
    ordered: bool = True  # whether row_id is a row's number, and not a key or nothing
    zone: str = "UTC"  # the time zone of its fingerprints
    arrow_type: Callable[[Field], Any] | None = None  # what a field is in a Parquet file or frame

    @property
    def names(self) -> list[str]:
        return [field.name for field in self.fields]

    def field(self, name: str, option: str) -> Field:
        return self.fields[self.names.index(find_column(name, self.names, option))]


@dataclass(frozen=True)
class Edits:
    """Changed cells, after the UPDATE statements have run."""

    changes: Relation  # step, row_id, place, old, new, reason
    edited: Relation  # row_id and the changed columns, for the rows that changed
    fields: tuple[Field, ...]  # the changed columns
    table: Table  # the whole table as it now is


class Source(ABC):
    engine: Engine
    table: Table  # as it is stored
    flat: Table  # with the fields of its structs as columns, once a session has opened it

    @property
    def parts(self) -> list[str]:
        """The names of the source's files within its folder. A lone file or table has none."""
        return [""]

    @abstractmethod
    def fingerprints(self) -> list[str]:
        """A digest of each part of the source: its files, or the one table."""

    def identity(self) -> str:
        """One digest of the whole source. For a plain CSV file it is the file's SHA-256."""
        parts = self.fingerprints()
        return parts[0] if len(parts) == 1 else hashlib.sha256("".join(parts).encode()).hexdigest()

    def check_unchanged(self) -> None:  # noqa: B027
        """Just before files are renamed: refuse if the source is no longer what was read."""

    def check_key(self, key: Field) -> None:
        found = self.engine.one("tables/key", rows=self.table.rows, key=key)
        if found.empty:
            raise TableError(f"--key: '{key.name}' is empty in {counted(found.empty, 'row')}.")
        if found.repeated:
            raise TableError(
                f"--key: '{key.name}' is not unique; {counted(found.repeated, 'row')} repeat a value."
            )


def name_fields(names: Sequence[str], types: Sequence[str]) -> tuple[Field, ...]:
    """Fields that can all be named: a twin is `name#2`, and an empty name `column#7`."""
    if len(names) > limits.COLUMNS:
        raise LimitError(f"The table has {len(names):,} columns; the limit is {limits.COLUMNS:,}.")
    uses = Counter(map(fold, names))
    seen: Counter[str] = Counter()
    fields = []
    for position, (raw, sql_type) in enumerate(zip(names, types, strict=True)):
        name = " ".join(raw.split())
        seen[fold(raw)] += 1
        if not name:
            name = f"column#{position + 1}"
        elif uses[fold(raw)] > 1:
            name = f"{name}#{seen[fold(raw)]}"
        fields.append(Field(name, position, _storage(sql_type), sql_type, raw, (raw,), position))
    return tuple(fields)


def _storage(sql_type: str) -> Storage:
    base = sql_type.upper().partition("(")[0].partition("__")[0]
    if sql_type.endswith("]"):
        return "other"
    if base.endswith(("INT", "INTEGER")) and base != "POINT":
        return "integer"
    if base == "DATE" or base.startswith("TIMESTAMP"):
        return "date"
    known: dict[str, Storage] = {
        **dict.fromkeys(("VARCHAR", "TEXT", "CHARACTER VARYING"), "text"),
        **dict.fromkeys(("DOUBLE", "DOUBLE PRECISION", "DECIMAL", "NUMERIC"), "number"),
        **dict.fromkeys(("FLOAT", "REAL"), "single"),  # read through its text, so that 0.1 is 0.1
        "BOOLEAN": "boolean",
    }
    return known.get(base, "other")
