"""The few things that are done to a data frame, in each library's own terms."""

import re
import sys
from collections.abc import Mapping
from typing import Any

import pyarrow as pa

from dprevent.errors import TableError
from dprevent.tables.arrow_types import take


class _Arrow:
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
        return frame.set_column(place, field, take(both, picks))

    def reshaped(self, rows: Any, places: list[int], added: dict[str, Any]) -> Any:
        kept = self.frame.select(places)
        frame = pa.table([take(column, rows) for column in kept.columns], schema=kept.schema)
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


def library_of(frame: Any) -> _Arrow:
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
