"""The source seam: rows with an opaque id, columns by position, and a way to write edits back."""

import contextlib
import dataclasses
import hashlib
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from dprevent.engines.base import Engine, Relation
from dprevent.engines.names import TableName
from dprevent.engines.templates import identifier
from dprevent.errors import LimitError, OptionError, TableError, flag
from dprevent.model import limits
from dprevent.model.columns import Field, Storage
from dprevent.model.conditions import find_column
from dprevent.options.declarations import TEXT_OPTIONS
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


@dataclass(frozen=True)
class Target:
    """Where a table is written. With nothing set, it is not written."""

    in_place: bool = False
    file: Path | None = None  # one file, in the format that its name asks for
    table: TableName | None = None  # a new table, or in place the source's own
    # Where each part goes, as a file in the source's own format:
    copies: Mapping[int, Path] = dataclasses.field(default_factory=dict)


@dataclass(frozen=True)
class Written:
    """What the change log needs to know about a repair. It has no fingerprints if none can undo it."""

    fingerprints: Callable[[], list[str]] = list  # of each part, worked out only on demand
    old_text: Relation | None = None  # row_id, place, old_text: each field as it was written


class Source(ABC):
    """A kind of source needs only `table` and `fingerprints` to be read and written elsewhere.

    `read`, `target_in_place` and `target_of_undo` say whether it can be read, edited and restored:
    each raises an error that says why not.
    """

    engine: Engine
    table: Table  # as it is stored
    flat: Table  # with the fields of its structs as columns, once a session has opened it
    paths: Sequence[Path] = ()  # the files that it is read from, which no output may replace
    key: Field | None = None  # the column that is its row_id, where that is no number
    fingerprints_bytes = False  # whether its fingerprints are of bytes, and not of values

    # Reading

    def read(self, options: Mapping[str, Any], wanted: Sequence[str]) -> None:
        """Make `table` ready, where that needs the options. `wanted` are conditions on its columns."""
        for option in TEXT_OPTIONS:
            if option in options:
                raise OptionError(flag(option) + " applies only to delimited text files.")

    @property
    def label(self) -> str:
        return self.table.label

    @property
    def sql_name(self) -> str:
        """What exported SQL calls the table, quoted."""
        return identifier("decisions")

    @property
    def parts(self) -> list[str]:
        """The names of the source's files within its folder. A lone file or table has none."""
        return [""]

    @property
    def places(self) -> Sequence[Path | TableName]:
        """Where its rows are kept. Two sources that share a place share rows."""
        return [path.resolve() for path in self.paths]

    @property
    def mode(self) -> int:
        """The most access that a file made from it may allow."""
        return 0o666

    @property
    def has_record_numbers(self) -> bool:
        """Whether a table loaded from it has its rows under the same numbers."""
        return len(self.parts) == 1

    @abstractmethod
    def fingerprints(self) -> list[str]:
        """A digest of each part of the source: its files, or the one table."""

    def identity(self) -> str:
        """One digest of the whole source. For a plain CSV file it is the file's SHA-256."""
        parts = self.fingerprints()
        return parts[0] if len(parts) == 1 else hashlib.sha256("".join(parts).encode()).hexdigest()

    def check_key(self, key: Field) -> None:
        found = self.engine.one("tables/checks.key", rows=self.table.rows, key=key)
        about = flag("key") + f": '{key.name}' is "
        if found.empty:
            raise TableError(about + f"empty in {counted(found.empty, 'row')}.")
        if found.repeated:
            raise TableError(
                about + f"not unique; {counted(found.repeated, 'row')} repeat a value."
            )

    # Where its results can go. This is settled before any work.

    def place_named(self, name: Path, option: str) -> Path | TableName:
        """The file or new table that an option's value means."""
        return name

    def target_named(self, output: Path) -> Target:
        """For any table that is made from it."""
        return Target(file=output)

    def target_of_copy(self, output: Path, *, force: bool) -> Target:
        """For itself with some cells changed, which may keep its own format."""
        return self.target_named(output)

    def target_in_place(self) -> Target:
        raise OptionError(
            f"{self.label} cannot be changed in place. Write a copy with " + flag("o") + "."
        )

    def target_of_undo(self, about: Mapping[str, Any], output: Path | None) -> Target:
        """`about` is a log's description of its run."""
        if output:
            raise OptionError(
                flag("output") + " names a new table, so it needs " + flag("database") + "."
            )
        return self.target_in_place()

    def default_log(self) -> Path | TableName:
        """Where the log of a change in place goes, unless the user says."""
        raise OptionError("Say where the log goes with " + flag("changes") + ".")

    def prepare_change(self, target: Target) -> None:  # noqa: B027
        """The last step of a plan: refuse what cannot work, and note what `writing` will check."""

    # Editing

    def writing(self, target: Target) -> contextlib.AbstractContextManager[None]:
        """Around all the writes of a repair."""
        return contextlib.nullcontext()

    def write(self, edits: Edits, target: Target, staged: Mapping[int, Path]) -> Written:
        """Write and verify the parts in `staged`, which stand in for the target's copies."""
        return Written()

    def update(self, edits: Edits) -> None:  # noqa: B027
        """Change it in place, where that is not done by replacing files."""

    def check_unchanged(self) -> None:  # noqa: B027
        """Just before files are renamed: refuse if the source is no longer what was read."""

    def as_frame(self, made: Edits | Table) -> Any:
        """Its repair as the kind of data frame that came in, if one did."""
        return None

    def as_new_frame(self, table: Table, kept: Mapping[str, Field]) -> Any:
        """As `as_frame`, for other rows. `kept` has the source's field for columns of its cells."""
        return None

    # Restoring

    def log_details(self, target: Target) -> dict[str, Any]:
        """What a log must add to its description of the run, for this kind to be restored."""
        return {}

    def logged_columns(self, about: Mapping[str, Any]) -> dict[str, int]:
        """The position of each column that a log changes."""
        return dict(about["columns"])

    def restore(
        self,
        about: Mapping[str, Any],
        changes: Relation,
        target: Target,
        staged: Mapping[int, Path],
    ) -> list[str]:
        """For a source with copies: `write` the changes that undo a log. Give the fingerprints."""
        raise NotImplementedError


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
