"""A table in a database as a source."""

import contextlib

from dprevent.engines.duck import DuckEngine
from dprevent.engines.templates import identifier
from dprevent.errors import EngineError, OptionError, TableError, WriteError
from dprevent.model.conditions import find_column
from dprevent.model.terms import Field
from dprevent.model.text import listed
from dprevent.tables.source import Edits, Source, Table, digest_contents, name_fields
from dprevent.tables.updates import run_updates


class DatabaseSource(Source):
    """Rows go by `key` if there is one, else by their number in the table's own order."""

    def __init__(self, engine: DuckEngine, name: str, key: str | None) -> None:
        self.engine = engine
        path, self._is_view = _find(engine, name)
        self.name, self.local_name = ".".join(map(identifier, path)), ".".join(path[1:])
        columns = engine.fetch("tables/columns", table=self.name)
        fields = name_fields([c.column_name for c in columns], [c.column_type for c in columns])
        names = [field.name for field in fields]
        self.key: Field | None = (
            fields[names.index(find_column(key, names, "--key"))] if key else None
        )
        self._has_rowid = not self._is_view and "rowid" not in map(str.lower, names)
        steady = self.key or self._has_rowid  # or else only a copy has lasting row numbers
        rows = (engine.view if steady else engine.table)(
            "tables/table_rows", table=self.name, fields=fields, key=self.key, rowid=self._has_rowid
        )
        self.table = Table(name, fields, rows, engine.count(rows))

    def check_changeable(self, *, in_place: bool) -> None:
        if in_place and self._is_view:
            raise OptionError(f"{self.table.label} is a view, so it cannot be changed in place.")
        if in_place and not self.key and not self._has_rowid:
            raise OptionError(f"Name a unique column of {self.table.label} with --key.")

    def _digest(self, table: Table) -> list[str]:
        """With a key there is none: each cell is checked as it is changed."""
        return [""] if self.key else [digest_contents(self.engine, table)[0]]

    def fingerprints(self) -> list[str]:
        return self._digest(self.table)

    def update(self, edits: Edits) -> list[str]:
        """Run the UPDATE statements on the table itself, and give its new fingerprint."""
        expected = self._digest(edits.table)
        changes = edits.changes
        if not self.key:
            changes = self.engine.table("tables/by_rowid", changes=changes, table=self.name)
        row = identifier(self.key.stored_name) if self.key else "rowid"
        columns = {field: identifier(field.stored_name) for field in edits.fields}
        try:
            run_updates(self.engine, self.name, changes, row, columns)
        except EngineError as error:
            raise WriteError(
                f"{self.table.label} refuses the change, and is as it was: {error.cause} Write a copy with -o instead."
            ) from error
        if self.fingerprints() != expected:
            raise WriteError(
                f"Updating {self.table.label} moves its rows or changes other columns, so a log by row number could not "
                "undo it. Name a unique column with --key."
            )
        return expected


def _find(engine: DuckEngine, name: str) -> tuple[list[str], bool]:
    """The database, schema and name of a table, and whether it is a view."""
    import sqlglot

    parts = [name]
    with contextlib.suppress(sqlglot.errors.SqlglotError):
        parts = [part.name for part in sqlglot.to_table(name, dialect="duckdb").parts]
    tables = engine.fetch("tables/catalog")
    for wanted in (parts, [name]):
        for table in tables:
            full = [table.table_catalog, table.table_schema, table.table_name]
            spelled = [full[-len(wanted) :], [full[0], full[2]]]
            visible = len(wanted) > 1 or table.in_search_path
            if visible and [p.lower() for p in wanted] in ([p.lower() for p in s] for s in spelled):
                return full, table.table_type == "VIEW"
    known = [
        t.table_name if t.in_search_path else f"{t.table_schema}.{t.table_name}" for t in tables
    ]
    raise TableError(f"There is no table '{name}'. The tables are {listed(known) or 'none'}.")
