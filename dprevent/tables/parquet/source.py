"""One Parquet file, or a folder or glob of them, as a source."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from dprevent.engines.base import Relation
from dprevent.engines.duck import DuckEngine
from dprevent.errors import EngineError, TableError, WriteError, flag
from dprevent.model.columns import Field
from dprevent.tables.files import FileSource, unglobbed
from dprevent.tables.fingerprints import digest_contents
from dprevent.tables.source import PART_BITS, Edits, Table, Target, Written, name_fields
from dprevent.tables.updates import apply_changes


class ParquetSource(FileSource):
    is_parquet = True

    def __init__(
        self, engine: DuckEngine, root: Path, paths: Sequence[Path], notes: Sequence[str] = ()
    ) -> None:
        super().__init__(engine, root, paths)
        try:
            stored = engine.fetch("tables/parquet/files.columns", paths=list(map(unglobbed, paths)))
        except EngineError as error:
            raise TableError(f"Cannot read {root} as Parquet: {error.cause}") from error
        names = [column.column_name for column in stored]
        self._stored = len(names)
        self._partitions = _partitions(self.parts, names)
        fields = name_fields(
            [*names, *self._partitions],
            [column.column_type for column in stored] + ["VARCHAR"] * len(self._partitions),
        )
        rows = self._view(self.paths)
        self.table = Table(
            str(root),
            fields,
            rows,
            engine.count(rows),
            notes=tuple(notes),
            arrow_type=self._arrow_type,
        )

    @cached_property
    def _arrow_types(self) -> dict[str, Any]:
        from dprevent.tables.arrow_types import parquet_types

        return parquet_types(self.paths)

    def _arrow_type(self, field: Field) -> Any:
        from dprevent.tables.arrow_types import member_type

        return member_type(self._arrow_types.get(field.path[0]), field.path[1:])

    def _view(self, paths: Sequence[Path]) -> Relation:
        return self.engine.view(
            "tables/parquet/files.rows",
            paths=list(map(unglobbed, paths)),
            stored=self._stored,
            partitions=list(self._partitions.values()),
            bits=PART_BITS,
        )

    def _digests(self, table: Table) -> list[str]:
        found = digest_contents(self.engine, table)
        return [found.get(part, "") for part in range(len(self.paths))]

    def fingerprints(self) -> list[str]:
        return self._digests(self.table)

    def log_details(self, target: Target) -> dict[str, Any]:
        return {"layout": None}

    def restore(
        self,
        about: Mapping[str, Any],
        changes: Relation,
        target: Target,
        staged: Mapping[int, Path],
    ) -> list[str]:
        edits = apply_changes(self.engine, self.table, changes)
        return self.write(edits, target, staged).fingerprints()

    def write(self, edits: Edits, target: Target, staged: Mapping[int, Path]) -> Written:
        if not staged:
            return Written()
        from pyarrow import ArrowException

        from dprevent.tables.parquet.splice import splice

        for field in edits.fields:
            if field.position >= self._stored:
                raise WriteError(
                    f"'{field.name}' partitions {self.root}, so changing it would move rows between "
                    "files. Write one file with " + flag("o") + " instead."
                )
        edited = self.engine.arrow("tables/rows.in_order", rows=edits.edited, fields=edits.fields)
        columns = {f"c{f.position}": f.stored_name for f in edits.fields}
        for part, copy in staged.items():
            try:
                splice(self.paths[part], copy, edited, columns, first_id=(part << PART_BITS) + 1)
            except ArrowException as error:
                raise WriteError(
                    f"{self.paths[part]} cannot be written back ({error}). Write a CSV with "
                    + flag("o")
                    + " instead."
                ) from error
        written = self._view([staged.get(part, path) for part, path in enumerate(self.paths)])
        found, expected = (
            self.engine.one("tables/checks.checksum", rows=rows, fields=self.table.fields)
            for rows in (written, edits.table.rows)
        )
        if found != expected:
            raise WriteError(
                f"The copy of {self.root} did not read back as it should, and was dropped."
            )
        return Written(lambda: self._digests(replace(self.table, rows=written)))


def _partitions(parts: Sequence[str], stored: Sequence[str]) -> dict[str, list[str | None]]:
    """Each file's value of each Hive partition. Only folders below the source's own count."""
    columns: dict[str, list[str | None]] = {}
    for index, part in enumerate(parts):
        for folder in part.split("/")[:-1]:
            name, equals, value = map(unquote, folder.partition("="))
            if equals and name not in stored:
                values = columns.setdefault(name, [None] * len(parts))
                values[index] = None if value in ("__HIVE_DEFAULT_PARTITION__", "NULL") else value
    return columns
