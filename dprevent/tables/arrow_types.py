"""Give back the Arrow types that DuckDB holds as others, or refuse where values would be lost."""

import shutil
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from dprevent.engines.base import Engine
from dprevent.errors import WriteError
from dprevent.model.columns import Field
from dprevent.tables.source import Table

_MOST_DIGITS = 38  # DuckDB reads a wider decimal as a double


def parquet_types(paths: Sequence[Path]) -> dict[str, Any]:
    """The type of each column on which the files agree."""
    found: dict[str, list[Any]] = {}
    for path in paths:
        with pq.ParquetFile(path, coerce_int96_timestamp_unit="us") as file:
            for column in file.schema_arrow:
                found.setdefault(column.name, []).append(column.type)
    return {
        name: next(filter(_too_wide, types), types[0])
        for name, types in found.items()
        if types.count(types[0]) == len(types) or any(map(_too_wide, types))
    }


def loadable_type(kind: Any) -> Any:
    """One that holds the same values, for a type that DuckDB cannot take from a frame."""
    if pa.types.is_decimal256(kind) and not _too_wide(kind):
        return pa.decimal128(kind.precision, kind.scale)
    return pa.float32() if pa.types.is_float16(kind) else kind


def take(values: Any, picks: Any) -> Any:
    """Arrow's own `take`, which cannot read views."""
    if pa.types.is_string_view(values.type) or pa.types.is_binary_view(values.type):
        return values.cast(pa.large_binary()).take(picks).cast(values.type)
    return values.take(picks)


def member_type(whole: Any, path: Sequence[str]) -> Any:
    """The type of a struct's field, or None if it has none of that name."""
    for name in path:
        whole = getattr(whole, "storage_type", whole)
        if whole is None or not pa.types.is_struct(whole) or whole.get_field_index(name) < 0:
            return None
        whole = whole.field(name).type
    return whole


def cannot_keep(field: Field, original: Any) -> WriteError:
    return WriteError(
        f"Column '{field.name}' is of the type {original}, which cannot be carried into this "
        "output unaltered. Leave the column out, or store it as text."
    )


class Restoration:
    """`table` is what DuckDB should give, so that `restore` can put the types back."""

    def __init__(self, engine: Engine, table: Table, *, as_text: bool = False) -> None:
        self._types: dict[Field, Any] = {}
        units = {}
        for field in table.fields:
            if not table.arrow_type or not field.path or field.storage == "text":
                continue
            original = table.arrow_type(field)
            if original is None or not any(map(_is_altered, _parts(original))):
                continue
            bare = any(map(_is_a_count, _parts(original))) and "INTERVAL" not in field.sql_type
            if pa.types.is_duration(original):
                units[field.position] = original.unit
            elif _too_wide(original) or (as_text and bare):
                raise cannot_keep(field, original)
            self._types[field] = original
        self.table = table
        if units:
            rows = engine.view(
                "tables/export.durations",
                rows=table.rows,
                fields=table.fields,
                units=units,
                as_text=as_text,
            )
            self.table = replace(table, rows=rows)

    def restore(self, arrow: Any) -> Any:
        for field, original in self._types.items():
            place = self.table.fields.index(field)
            values = arrow.column(place)
            try:
                if field.sql_type == "INTERVAL":
                    values = values.cast(pa.duration("us"))
                arrow = arrow.set_column(place, arrow.column_names[place], values.cast(original))
            except pa.ArrowException as error:
                raise cannot_keep(field, original) from error
        return arrow

    def restore_file(self, path: Path) -> None:
        """Write a staged Parquet file again, a row group at a time, if any type needs it."""
        if not self._types:
            return
        with TemporaryFile(dir=path.parent) as copy:
            with path.open("rb") as written:
                shutil.copyfileobj(written, copy)
            reader = pq.ParquetFile(copy)
            schema = self.restore(reader.read_row_groups([])).schema
            with pq.ParquetWriter(path, schema) as writer:
                for group in range(reader.num_row_groups):
                    writer.write_table(self.restore(reader.read_row_group(group)))


def _parts(whole: Any) -> Iterator[Any]:
    """A type, and all those within it."""
    yield whole
    for n in range(whole.num_fields):
        yield from _parts(whole.field(n).type)


def _too_wide(whole: Any) -> bool:
    return any(pa.types.is_decimal(t) and t.precision > _MOST_DIGITS for t in _parts(whole))


def _is_a_count(kind: Any) -> bool:
    """Whether DuckDB shows a value as a bare number of units."""
    return (
        bool(pa.types.is_duration(kind)) or getattr(kind, "extension_name", "") == "pandas.period"
    )


def _is_altered(kind: Any) -> bool:
    if pa.types.is_timestamp(kind):
        return kind.unit != "us" or kind.tz not in (None, "UTC")
    if pa.types.is_decimal(kind):
        return not pa.types.is_decimal128(kind)
    tests = (
        pa.types.is_float16,
        pa.types.is_time32,
        pa.types.is_date64,
        pa.types.is_fixed_size_binary,
        pa.types.is_fixed_size_list,
    )
    return _is_a_count(kind) or any(test(kind) for test in tests)
