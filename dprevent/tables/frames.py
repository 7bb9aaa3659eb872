"""pandas, Polars and Arrow tables and DuckDB relations. The caller's object is never changed."""

import copy
import sys
from collections.abc import Mapping
from typing import Any

import numpy as np
import pyarrow as pa

from dprevent.engines.base import Relation
from dprevent.engines.duck import DuckEngine
from dprevent.engines.templates import identifier
from dprevent.errors import EngineError, TableError
from dprevent.tables.fingerprints import digest_contents
from dprevent.tables.frame_libraries import library_of
from dprevent.tables.source import Edits, Source, Table, name_fields


class FrameSource(Source):
    engine: DuckEngine

    def __init__(self, engine: DuckEngine, frame: Any, home: Any) -> None:
        """A relation comes back on the connection `home`, or else on DuckDB's default one."""
        self.engine, self._home = engine, home
        self._relation = frame if type(frame).__name__ == "DuckDBPyRelation" else None
        self._library = library_of(frame if self._relation is None else _losslessly(frame))
        names = self._library.names()
        arrow = self._library.readable([f"c{n}" for n in range(len(names))])
        widened = [
            f.with_type(pa.float32()) if pa.types.is_float16(f.type) else f for f in arrow.schema
        ]
        try:
            loaded = engine.load_frame(arrow.cast(pa.schema(widened)))
        except EngineError as error:
            raise TableError(
                f"This table has a column that cannot be read: {error.cause}"
            ) from error
        fields = name_fields(names, [column.column_type for column in engine.describe(loaded)])
        self.table = Table(
            "the table", fields, engine.view("tables/numbered", loaded=loaded), loaded.rows
        )

    def fingerprints(self) -> list[str]:
        return self.digest(self.table)

    def digest(self, table: Table) -> list[str]:
        return [digest_contents(self.engine, table)[0]]

    def result(self, made: Edits | Table) -> Any:
        """A new object of the kind that came in."""
        library, own = self._library, {field.name: field.position for field in self.table.fields}
        if isinstance(made, Edits):
            edited = self.engine.arrow("tables/edited_rows", edits=made)
            picks = np.arange(self.table.records)
            frame = library.frame if len(edited) else copy.copy(library.frame)
            picks[edited["row_id"].to_numpy() - 1] = len(picks) + np.arange(len(edited))
            for field in made.fields:
                frame = library.edited(frame, field.position, edited[f"c{field.position}"], picks)
        else:
            new = [field for field in made.fields if field.name not in own]
            rows = self.engine.arrow("tables/row_list", table=made, fields=new)
            frame = library.reshaped(
                rows["row_id"].to_numpy() - 1,
                [own[field.name] for field in made.fields if field.name in own],
                {field.name: rows[f"c{field.position}"] for field in new},
            )
        return frame if self._relation is None else self._as_relation(frame)

    def fresh(self, rows: Relation, kept: Mapping[str, int]) -> Any:
        """Other rows as the kind of object that came in, with nothing of its index or metadata."""
        arrow = self.engine.arrow("engines/everything", relation=rows)
        if self._relation is None:
            return self._library.fresh(arrow, kept)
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
