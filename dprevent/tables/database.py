"""A table in a database as a source, and as the place where results go."""

import contextlib
import hashlib
import itertools
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from dprevent.engines.base import Engine, Relation
from dprevent.engines.templates import identifier
from dprevent.errors import EngineError, OptionError, TableError, WriteError
from dprevent.model.columns import Field
from dprevent.model.conditions import find_column
from dprevent.tables.files import PARQUET_SUFFIXES
from dprevent.tables.fingerprints import digest_contents
from dprevent.tables.source import Edits, Source, Table, name_fields
from dprevent.tables.updates import run_updates
from dprevent.text import listed


def names_a_file(target: Path) -> bool:
    """With a database, an output is a table unless it is named like a file."""
    return target.suffix.lower() in (".csv", ".tsv", ".gz", *PARQUET_SUFFIXES)


@dataclass(frozen=True)
class TableName:
    parts: tuple[str, ...]
    is_view: bool = False

    @property
    def sql(self) -> str:
        return ".".join(map(identifier, self.parts))

    @property
    def local(self) -> "TableName":
        """Without the database, which goes by another name in a copy."""
        return TableName(self.parts[-2:])

    def __str__(self) -> str:
        return ".".join(self.local.parts)


class DatabaseSource(Source):
    """Rows go by `key`. DuckDB's can also go by their number in the table's own order."""

    def __init__(self, engine: Engine, name: str, key: str | None) -> None:
        self.engine = engine
        self.name = require_table(engine, name)
        columns = engine.describe(self.name.sql)
        fields = name_fields([c.column_name for c in columns], [c.column_type for c in columns])
        names = [field.name for field in fields]
        self.key: Field | None = (
            fields[names.index(find_column(key, names, "--key"))] if key else None
        )
        self._order = None
        if engine.dialect == "duckdb" and not key:
            self._order = (
                "any" if self.name.is_view or "rowid" in map(str.lower, names) else "rowid"
            )
        collated = [
            field
            for field, column in zip(fields, columns, strict=True)
            if getattr(column, "has_own_collation", False)
        ]
        make = (
            engine.table if self._order == "any" else engine.view
        )  # only a copy keeps its numbers
        rows = self._stored = make(
            "tables/table_rows",
            table=self.name.sql,
            fields=fields,
            key=self.key,
            order=self._order,
            collated=collated,
        )
        if engine.sees_other_writers:
            rows = engine.table("engines/everything", relation=self._stored)
        self.table = Table(name, fields, rows, engine.count(rows), ordered=bool(self._order))
        self._checksum: object = None

    def prepare_change(self, *, in_place: bool) -> None:
        """Refuse what cannot work, and note the table's state, to tell later if it has changed."""
        if in_place and not self.engine.can_update:
            raise OptionError(
                f"Spark cannot update {self.table.label}. Write a new table with -o NAME."
            )
        if in_place and self.name.is_view:
            raise OptionError(f"{self.table.label} is a view, so it cannot be changed in place.")
        if not self.key and self._order not in (("rowid",) if in_place else ("rowid", "any")):
            raise OptionError(f"Name a unique column of {self.table.label} with --key.")
        if in_place:
            self.engine.check_may_update(self.name.sql)
        self._checksum = self._take_checksum(self.table.rows)

    def _take_checksum(self, rows: Relation) -> object:
        return self.engine.one("tables/checksum", rows=rows, fields=self.table.fields)

    @contextlib.contextmanager
    def writing(self, *, in_place: bool) -> Iterator[None]:
        """All or nothing, and nothing if someone has changed the table since `prepare_change`."""
        with self.engine.transaction():
            if in_place:
                self.engine.lock(self.name.sql)
            if self._take_checksum(self._stored) != self._checksum:
                raise WriteError(
                    f"{self.table.label} changed during the run, so nothing was written."
                )
            yield

    def digest(self, table: Table) -> list[str]:
        """With a key there is none: each cell is checked as it is changed."""
        return [""] if self.key else [digest_contents(self.engine, table)[0]]

    def fingerprints(self) -> list[str]:
        return self.digest(self.table)

    def identity(self) -> str:
        """The engine's own checksum, so it can be compared only on that engine."""
        return hashlib.sha256(repr(self._take_checksum(self.table.rows)).encode()).hexdigest()

    def update(self, edits: Edits) -> list[str]:
        """Run the UPDATE statements on the table itself, and give its new fingerprint."""
        expected, changes = self.digest(edits.table), edits.changes
        if not self.key:
            changes = self.engine.table("tables/by_rowid", changes=changes, table=self.name.sql)
        row = identifier(self.key.stored_name) if self.key else "rowid"
        columns = {field: identifier(field.stored_name) for field in edits.fields}
        try:
            run_updates(self.engine, self.name.sql, changes, row, columns)
        except EngineError as error:
            raise WriteError(
                f"{self.table.label} refuses the change, and is as it was: {error.cause} "
                "Write a copy with -o instead."
            ) from error
        if self.key and self.engine.one("tables/not_applied", rows=self._stored, edits=edits).n:
            raise WriteError(
                f"{self.table.label} did not keep the new values, so nothing was changed. Has it a trigger?"
            )
        if self.fingerprints() != expected:
            raise WriteError(
                f"Updating {self.table.label} moves its rows or changes other columns, so a log by "
                "row number could not undo it. Name a unique column with --key."
            )
        return expected

    def new_table(self, name: str, option: str) -> TableName:
        """A name that is free. Without a schema it goes beside the source."""
        parts = _parts(self.engine, name)
        beside = () if self.name.parts[0] in ("temp", "parquet") else self.name.parts[: -len(parts)]
        new = TableName((*beside, *parts))
        if self.engine.dialect == "postgres" and len(parts[-1].encode()) > 63:
            raise OptionError(
                f"{option}: PostgreSQL would cut this name, since it is over 63 bytes."
            )
        if _find(self.engine, new.parts):
            raise WriteError(f"{option}: the table {new} exists. Drop it, or choose another name.")
        self._check_may_create(new)
        return new

    def destination(self, output: Path | None) -> tuple[Path | None, TableName | None]:
        """The file or else the new table that --output names."""
        if output and not names_a_file(output):
            return None, self.new_table(str(output), "--output")
        if output and self.engine.dialect != "duckdb":
            raise OptionError(
                "--output: rows do not leave this database. Name a new table, not a file."
            )
        return output, None

    def default_log(self) -> TableName:
        """Beside the table, under a name that no earlier run has taken."""
        *home, own = self.name.parts
        stem = own.encode()[:48].decode(errors="ignore")  # PostgreSQL cuts names at 63 bytes
        names = ((*home, f"{stem}_changes{f'_{n}' if n > 1 else ''}") for n in itertools.count(1))
        log = next(TableName(parts) for parts in names if not _find(self.engine, parts))
        self._check_may_create(log)
        return log

    def _check_may_create(self, name: TableName) -> None:
        if len(name.parts) > 1:
            self.engine.check_may_create(name.parts[-2])

    def create(self, name: TableName, rows: Relation) -> None:
        self.engine.create(name.sql, rows)


def _parts(engine: Engine, name: str) -> tuple[str, ...]:
    import sqlglot

    with contextlib.suppress(sqlglot.errors.SqlglotError):
        table = sqlglot.to_table(
            name.replace("`", '"') if engine.dialect == "spark" else name, dialect="duckdb"
        )
        if table.parts:
            return tuple(part.name for part in table.parts)
    return (name,)


def _find(engine: Engine, wanted: tuple[str, ...]) -> TableName | None:
    """The exact spelling if it exists, or else any letter case."""
    if engine.dialect == "spark":
        return TableName(wanted) if engine.has_table(TableName(wanted).sql) else None
    tables = engine.fetch("tables/catalog")
    spellings: list[Callable[[str], str]] = [str, str.lower]
    for spell, table in itertools.product(spellings, tables):
        full = (table.table_catalog, table.table_schema, table.table_name)
        forms = [list(map(spell, form)) for form in (full[-len(wanted) :], full[::2])]
        if (len(wanted) > 1 or table.in_search_path) and list(map(spell, wanted)) in forms:
            return TableName(full, table.table_type == "VIEW")
    return None


def require_table(engine: Engine, name: str) -> TableName:
    if found := _find(engine, _parts(engine, name)) or _find(engine, (name,)):
        return found
    if engine.dialect == "spark":
        raise TableError(f"There is no table '{name}' that Spark can read.")
    tables = [t for t in engine.fetch("tables/catalog") if not t.table_name.startswith("dprevent_")]
    known = [
        t.table_name if t.in_search_path else f"{t.table_schema}.{t.table_name}" for t in tables
    ]
    raise TableError(f"There is no table '{name}'. The tables are {listed(known) or 'none'}.")
