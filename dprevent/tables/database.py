"""A table in a database as a source, and as the place where results go."""

import contextlib
import hashlib
import itertools
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from dprevent.engines.base import Engine, Relation
from dprevent.engines.names import TableName
from dprevent.engines.templates import identifier
from dprevent.errors import EngineError, OptionError, TableError, WriteError, flag
from dprevent.model.conditions import find_column
from dprevent.tables.files import PARQUET_SUFFIXES
from dprevent.tables.fingerprints import digest_contents
from dprevent.tables.source import Edits, Source, Table, Target, Written, name_fields
from dprevent.tables.updates import run_updates


def names_a_file(target: Path) -> bool:
    """With a database, an output is a table unless it is named like a file."""
    return target.suffix.lower() in (".csv", ".tsv", ".gz", *PARQUET_SUFFIXES)


class DatabaseSource(Source):
    """Rows go by `key`. DuckDB's can also go by their number in the table's own order."""

    def __init__(self, engine: Engine, name: str, key: str | None) -> None:
        self.engine = engine
        self.name = engine.require_table(name)
        columns = engine.describe(self.name.sql)
        fields = name_fields([c.column_name for c in columns], [c.column_type for c in columns])
        names = [field.name for field in fields]
        self.key = fields[names.index(find_column(key, names, flag("key")))] if key else None
        self._order = None
        if engine.traits.has_rowid and not key:
            self._order = (
                "any" if self.name.is_view or "rowid" in map(str.lower, names) else "rowid"
            )
        collated = [
            field
            for field, column in zip(fields, columns, strict=True)
            if getattr(column, "has_own_collation", False)
        ]
        # Only a copy keeps numbers that were given in any order.
        make = engine.table if self._order == "any" else engine.view
        rows = self._stored = make(
            "tables/table_rows",
            table=self.name.sql,
            fields=fields,
            key=self.key,
            order=self._order,
            collated=collated,
        )
        if engine.sees_other_writers:
            rows = engine.table("engines/relations.everything", relation=self._stored)
        self.table = Table(name, fields, rows, engine.count(rows), ordered=bool(self._order))
        self._checksum: object = None

    @property
    def sql_name(self) -> str:
        return self.name.local.sql

    @property
    def places(self) -> Sequence[TableName]:
        return [self.name]

    @property
    def has_record_numbers(self) -> bool:
        return False

    def fingerprints(self) -> list[str]:
        return self._digest(self.table)

    def _digest(self, table: Table) -> list[str]:
        """With a key there is none: each cell is checked as it is changed."""
        return [""] if self.key else [digest_contents(self.engine, table)[0]]

    def identity(self) -> str:
        """The engine's own checksum, so it can be compared only on that engine."""
        return hashlib.sha256(repr(self._take_checksum(self.table.rows)).encode()).hexdigest()

    def _take_checksum(self, rows: Relation) -> object:
        return self.engine.one("tables/checks.checksum", rows=rows, fields=self.table.fields)

    def place_named(self, name: Path, option: str) -> Path | TableName:
        return name if names_a_file(name) else self._new_table(name, option)

    def target_named(self, output: Path) -> Target:
        if not names_a_file(output):
            return Target(table=self._new_table(output, "output"))
        if not self.engine.traits.is_local:
            raise OptionError(
                flag("output") + ": rows do not leave this database. Name a new table, not a file."
            )
        return Target(file=output)

    def target_in_place(self) -> Target:
        if not self.engine.traits.can_update:
            raise OptionError(
                f"{self.engine.traits.title} cannot update {self.label}. "
                "Write a new table with " + flag("o") + " NAME."
            )
        if self.name.is_view:
            raise OptionError(f"{self.label} is a view, so it cannot be changed in place.")
        return Target(in_place=True, table=self.name)

    def target_of_undo(self, about: Mapping[str, Any], output: Path | None) -> Target:
        if self.key:
            self.check_key(self.key)
        described = about.get("table")
        if str(self.name).lower() != str(described).lower():
            raise TableError(f"This log describes {described or 'a file'}, not {self.name}.")
        return Target(table=self._new_table(output, "output")) if output else self.target_in_place()

    def _new_table(self, name: Path, option: str) -> TableName:
        """A name that is free. Without a schema it goes beside the source."""
        parts = self.engine.name_parts(str(name))
        beside = () if self.name.parts[0] in ("temp", "parquet") else self.name.parts[: -len(parts)]
        new = TableName((*beside, *parts))
        self.engine.check_name_fits(new, option)
        if self.engine.find_table(new.parts):
            raise WriteError(
                flag(option) + f": the table {new} exists. Drop it, or choose another name."
            )
        self.engine.check_may_create(new)
        return new

    def default_log(self) -> TableName:
        """Beside the table, under a name that no earlier run has taken."""
        *home, own = self.name.parts
        stem = own.encode()[:48].decode(errors="ignore")  # every engine has room for the ending
        names = ((*home, f"{stem}_changes{f'_{n}' if n > 1 else ''}") for n in itertools.count(1))
        log = next(TableName(parts) for parts in names if not self.engine.find_table(parts))
        self.engine.check_may_create(log)
        return log

    def prepare_change(self, target: Target) -> None:
        if not (self.key or self._order == "rowid" or (self._order and not target.in_place)):
            raise OptionError(f"Name a unique column of {self.label} with " + flag("key") + ".")
        if target.in_place:
            self.engine.check_may_update(self.name.sql)
        self._checksum = self._take_checksum(self.table.rows)

    @contextlib.contextmanager
    def writing(self, target: Target) -> Iterator[None]:
        """All or nothing, and nothing if someone has changed the table since `prepare_change`."""
        with self.engine.transaction():
            if target.in_place:
                self.engine.lock(self.name.sql)
            if self._take_checksum(self._stored) != self._checksum:
                raise WriteError(f"{self.label} changed during the run, so nothing was written.")
            yield

    def write(self, edits: Edits, target: Target, staged: Mapping[int, Path]) -> Written:
        return Written(lambda: self._digest(edits.table)) if target.table else Written()

    def update(self, edits: Edits) -> None:
        """Run the UPDATE statements on the table itself, and check what it then holds."""
        expected, changes = self._digest(edits.table), edits.changes
        if not self.key:
            changes = self.engine.table(
                "tables/edits.by_rowid", changes=changes, table=self.name.sql
            )
        row = identifier(self.key.stored_name) if self.key else "rowid"
        columns = {field: identifier(field.stored_name) for field in edits.fields}
        try:
            run_updates(self.engine, self.name.sql, changes, row, columns)
        except EngineError as error:
            raise WriteError(
                f"{self.label} refuses the change, and is as it was: {error.cause} "
                "Write a copy with " + flag("o") + " instead."
            ) from error
        if (
            self.key
            and self.engine.one(
                "tables/checks.not_applied",
                rows=self._stored,
                edited=edits.edited,
                fields=edits.fields,
            ).n
        ):
            raise WriteError(
                f"{self.label} did not keep the new values, so nothing was changed. Has it a trigger?"
            )
        if self.fingerprints() != expected:
            raise WriteError(
                f"Updating {self.label} moves its rows or changes other columns, so a log by "
                "row number could not undo it. Name a unique column with " + flag("key") + "."
            )

    def log_details(self, target: Target) -> dict[str, Any]:
        return {"table": str(target.table) if target.table else None}

    def logged_columns(self, about: Mapping[str, Any]) -> dict[str, int]:
        """By name, since a table with a key may have gained or lost other columns."""
        return {name: self.table.field(name, flag("changes")).position for name in about["columns"]}
