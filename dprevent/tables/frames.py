"""pandas, Polars and Arrow tables and DuckDB relations. The caller's object is never changed."""

import copy
import sys
from collections.abc import Mapping
from functools import reduce
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from dprevent.engines.duck import DuckEngine
from dprevent.engines.templates import identifier
from dprevent.errors import EngineError, OptionError, TableError
from dprevent.model.columns import Field
from dprevent.tables.arrow_types import Restoration, cannot_keep, loadable_type, member_type
from dprevent.tables.export import under_own_names
from dprevent.tables.fingerprints import digest_contents
from dprevent.tables.frame_libraries import library_of
from dprevent.tables.source import Edits, Source, Table, Target, Written, name_fields


class FrameSource(Source):
    engine: DuckEngine

    def __init__(self, engine: DuckEngine, frame: Any, home: Any) -> None:
        """A relation comes back on the connection `home`, or else on DuckDB's default one."""
        self.engine, self._home = engine, home
        self._relation = frame if type(frame).__name__ == "DuckDBPyRelation" else None
        self._library = library_of(frame if self._relation is None else _losslessly(frame))
        names = self._library.names()
        arrow = self._arrow = self._library.readable([f"c{n}" for n in range(len(names))])
        loadable = [column.with_type(loadable_type(column.type)) for column in arrow.schema]
        try:
            loaded = engine.load_frame(arrow.cast(pa.schema(loadable)))
        except EngineError as error:
            for name, column in zip(names, loadable, strict=True):
                self._check_readable(name, column)
            raise TableError(f"This table cannot be read: {error.cause}") from error
        fields = name_fields(names, [column.column_type for column in engine.describe(loaded)])
        rows = engine.view("tables/rows.numbered", loaded=loaded)
        self.table = Table("the table", fields, rows, loaded.rows, arrow_type=self._arrow_type)

    def _check_readable(self, name: str, column: Any) -> None:
        try:
            self.engine.load_frame(pa.table([pa.nulls(0, column.type)], ["c0"]))
        except EngineError as error:
            raise TableError(
                f"Column '{name}' is of the type {column.type}, which cannot be read. "
                "Leave it out, or store it as text."
            ) from error

    def _arrow_type(self, field: Field) -> Any:
        column = self._arrow.column(field.home)
        original = member_type(column.type, field.path[1:])
        if original == pa.duration("ns"):  # DuckDB's intervals end at microseconds
            try:
                reduce(pc.struct_field, field.path[1:], column).cast(pa.duration("us"))
            except pa.ArrowInvalid as error:
                raise cannot_keep(field, original) from error
        return original

    def fingerprints(self) -> list[str]:
        return [digest_contents(self.engine, self.table)[0]]

    def target_in_place(self) -> Target:
        raise OptionError(
            "A data frame is never changed in place. The result's `table` is the clean one."
        )

    def target_of_undo(self, about: Mapping[str, Any], output: Path | None) -> Target:
        """Nothing is written, since the restored frame is returned."""
        return super().target_of_undo(about, output) if output else Target()

    def write(self, edits: Edits, target: Target, staged: Mapping[int, Path]) -> Written:
        return Written(lambda: [digest_contents(self.engine, edits.table)[0]])

    def as_frame(self, made: Edits | Table) -> Any:
        """A new object of the kind that came in."""
        library, own = self._library, {field.name: field.position for field in self.table.fields}
        if isinstance(made, Edits):
            edited = self.engine.arrow("tables/rows.in_order", rows=made.edited, fields=made.fields)
            picks = np.arange(self.table.records)
            frame = library.frame if len(edited) else copy.copy(library.frame)
            picks[edited["row_id"].to_numpy() - 1] = len(picks) + np.arange(len(edited))
            for field in made.fields:
                frame = library.edited(frame, field.position, edited[f"c{field.position}"], picks)
        else:
            new = [field for field in made.fields if field.name not in own]
            rows = self.engine.arrow("tables/rows.in_order", rows=made.rows, fields=new)
            frame = library.reshaped(
                rows["row_id"].to_numpy() - 1,
                [own[field.name] for field in made.fields if field.name in own],
                {field.name: rows[f"c{field.position}"] for field in new},
            )
        return frame if self._relation is None else self._as_relation(frame)

    def as_new_frame(self, table: Table, kept: Mapping[str, Field]) -> Any:
        """Other rows as the kind of object that came in, with nothing of its index or metadata."""
        restoration = Restoration(self.engine, table)
        rows = under_own_names(self.engine, restoration.table)
        arrow = restoration.restore(
            self.engine.arrow("engines/relations.everything", relation=rows)
        )
        if self._relation is None:
            places = {name: field.home for name, field in kept.items() if len(field.path) == 1}
            return self._library.fresh(arrow, places)
        return (self._home or sys.modules["duckdb"]).from_arrow(arrow)

    def _as_relation(self, frame: Any) -> Any:
        """Arrow has no enums or UUIDs, so each column is cast back."""
        assert self._relation is not None
        types = dict(zip(self._relation.columns, self._relation.types, strict=True))
        columns = [
            f"cast({identifier(name)} as {types.get(name, 'double')}) as {identifier(name)}"
            for name in frame.schema.names
        ]
        return (self._home or sys.modules["duckdb"]).from_arrow(frame).project(", ".join(columns))


def _losslessly(relation: Any) -> Any:
    """A relation as Arrow, with the types that Arrow would alter as text."""
    lossy = ("TIME WITH TIME ZONE", "HUGEINT", "UHUGEINT")
    names = map(identifier, relation.columns)
    columns = [
        f"cast({n} as varchar) as {n}" if str(t) in lossy else n
        for n, t in zip(names, relation.types, strict=True)
    ]
    return relation.project(", ".join(columns)).to_arrow_table()
