"""pandas, Polars and Arrow tables and DuckDB relations. The caller's object is never changed."""

import copy
import re
import sys
from collections.abc import Mapping
from typing import Any

import numpy as np
import pyarrow as pa

from dprevent.engines.base import Relation
from dprevent.engines.duck import DuckEngine
from dprevent.engines.templates import identifier
from dprevent.errors import EngineError, TableError
from dprevent.tables.source import Edits, Source, Table, digest_contents, name_fields


class _Arrow:
    """The few things that are done to a frame, in one library's terms."""

    def __init__(self, frame: Any) -> None:
        self.frame = frame

    def names(self) -> list[str]:
        return list(self.frame.schema.names)

    def readable(self, names: list[str]) -> Any:
        return self.frame.rename_columns(names)

    def edited(self, frame: Any, place: int, values: Any, picks: Any) -> Any:
        """Column `place` with `values` appended, then taken in the order of `picks`."""
        field = frame.schema.field(place)
        stored = field.type.value_type if pa.types.is_dictionary(field.type) else field.type
        both = pa.chunked_array(
            [*frame.column(place).chunks, *values.cast(stored).cast(field.type).chunks]
        )
        if pa.types.is_string_view(field.type):  # Arrow cannot take from views
            return frame.set_column(
                place, field, both.cast(pa.large_string()).take(picks).cast(field.type)
            )
        return frame.set_column(place, field, both.take(picks))

    def reshaped(self, rows: Any, places: list[int], added: dict[str, Any]) -> Any:
        frame = self.frame.select(places).take(rows)
        for name, values in added.items():
            frame = frame.append_column(name, values)
        return frame

    def fresh(self, arrow: Any, kept: Mapping[str, int]) -> Any:
        """`kept` are the columns that hold this frame's own cells, each with its place here."""
        return arrow


class _Pandas(_Arrow):
    def fresh(self, arrow: Any, kept: Mapping[str, int]) -> Any:
        frame = arrow.to_pandas(integer_object_nulls=True)
        for name, place in kept.items():
            frame[name] = frame[name].astype(self.frame.dtypes.iloc[place])
        return frame

    def names(self) -> list[str]:
        return list(map(str, self.frame.columns))

    def readable(self, names: list[str]) -> Any:
        return pa.table([_from_pandas(self.frame.iloc[:, n]) for n in range(len(names))], names)

    def edited(self, frame: Any, place: int, values: Any, picks: Any) -> Any:
        pandas, old = sys.modules["pandas"], frame.iloc[:, place]
        new = values.to_pylist()
        if old.dtype == object:  # the very objects that the column already uses
            own = {str(value): value for value in old.unique()}
            new = [own.get(str(value), value) for value in new]
        both = pandas.concat([old, pandas.Series(new, dtype=old.dtype)], ignore_index=True)
        frame = frame.copy(deep=frame is self.frame)
        frame.isetitem(place, both.take(picks).set_axis(frame.index))
        return frame

    def reshaped(self, rows: Any, places: list[int], added: dict[str, Any]) -> Any:
        return self.frame.iloc[rows, places].assign(**{n: v.to_numpy() for n, v in added.items()})


def _from_pandas(series: Any) -> Any:
    kind = str(getattr(series.dtype, "categories", series).dtype)
    if re.match("interval|period|timedelta", kind):  # Arrow would give their inner numbers
        series = series.astype(object).map(str, na_action="ignore")
    try:
        return pa.array(series, from_pandas=True)
    except (pa.ArrowException, TypeError, OverflowError):  # such as objects of mixed types
        return pa.array(
            series.astype(object).map(str, na_action="ignore"), pa.string(), from_pandas=True
        )


class _Polars(_Arrow):
    def fresh(self, arrow: Any, kept: Mapping[str, int]) -> Any:
        return sys.modules["polars"].from_arrow(arrow)

    def names(self) -> list[str]:
        return list(self.frame.columns)

    def readable(self, names: list[str]) -> Any:
        return self.frame.to_arrow().rename_columns(names)

    def edited(self, frame: Any, place: int, values: Any, picks: Any) -> Any:
        polars, old = sys.modules["polars"], frame.to_series(place)
        new = polars.Series(old.name, values.to_pylist()).cast(old.dtype)
        return frame.with_columns(polars.concat([old, new]).gather(picks))

    def reshaped(self, rows: Any, places: list[int], added: dict[str, Any]) -> Any:
        series = sys.modules["polars"].Series
        return self.frame[rows, places].with_columns(
            series(n, v.to_numpy()) for n, v in added.items()
        )


class FrameSource(Source):
    engine: DuckEngine

    def __init__(self, engine: DuckEngine, frame: Any, home: Any) -> None:
        """A relation comes back on the connection `home`, or else on DuckDB's default one."""
        self.engine, self._home = engine, home
        self._relation = frame if type(frame).__name__ == "DuckDBPyRelation" else None
        self._library = _library(frame if self._relation is None else _losslessly(frame))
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


def _library(frame: Any) -> _Arrow:
    for module, name, library in (
        ("pandas", "DataFrame", _Pandas),
        ("polars", "DataFrame", _Polars),
        ("pyarrow", "Table", _Arrow),
    ):
        if module in sys.modules and isinstance(frame, getattr(sys.modules[module], name)):
            return library(frame)
    raise TableError(
        "A source is a path, a table's name, a pandas, Polars or Arrow table or a DuckDB relation, "
        f"not a {type(frame).__name__}."
    )
