"""The values of a column, numbered, so that the partition works on small integers."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from dprevent.columns import expressions
from dprevent.columns.formats import FEW
from dprevent.columns.profiler import ColumnProfiler
from dprevent.engines.base import Engine, Relation
from dprevent.errors import TableError, flag
from dprevent.model.columns import DATE_FORMATS, Column, Field
from dprevent.model.layout import WORD_BITS
from dprevent.model.settings import Formats
from dprevent.tables.source import Table


@dataclass(frozen=True)
class Domain:
    """One column's distinct values, each with a number from 0 that is called its code."""

    column: Column
    codes: Relation  # domain.sql
    value_count: int  # the empty value among them
    numbers: int  # those that are numbers or dates
    has_empty: bool
    by_day: bool  # whether its times of day are dropped
    levels: int = 0  # of its hierarchy, above the values themselves

    @property
    def field(self) -> Field:
        return self.column.field

    @property
    def name(self) -> str:
        return self.column.field.name

    @property
    def position(self) -> int:
        return self.column.field.position

    @property
    def code(self) -> str:
        """The name in SQL of the column that holds its codes."""
        return f"code_{self.position}"

    @property
    def gaps(self) -> int:
        """The steps from its first value to its last, as a divisor."""
        return max(self.value_count - 1, 1)

    @property
    def stored_text(self) -> str:
        return expressions.text(self.field)

    @property
    def stored_number(self) -> str | None:
        """The SQL of a source cell's number, if the source stores numbers or dates."""
        if self.field.storage not in ("integer", "number", "date"):
            return None
        format = "date" if self.field.storage == "date" else "native"
        return expressions.finite(expressions.number(f"c{self.position}", format))

    @property
    def is_date(self) -> bool:
        return self.column.format in DATE_FORMATS

    @property
    def as_bits(self) -> bool:
        """Whether any set of its values fits one BIGINT. Other columns are cut in their order."""
        return not self.numbers and not self.levels and self.value_count <= WORD_BITS


def codes_of(domains: Sequence[Domain]) -> list[str]:
    return [domain.code for domain in domains]


def read_domains(
    engine: Engine,
    table: Table,
    formats: Formats,
    fields: Sequence[Field],
    *,
    sensitive: Sequence[Field] = (),
    as_text: Sequence[Field] = (),
) -> dict[str, Domain]:
    """Numbers and dates are ordered, but for codes and the fields in `as_text`.

    A `sensitive` field goes out as it is, so it is ordered only if its numbers say all of it.
    """
    if not table.records:
        raise TableError(f"{table.label} has no rows.")
    if not (fields := [*fields, *sensitive]):
        return {}
    asked = {table.field(name, flag("categorical")).name for name in formats.categorical}
    like = {f.name: Column(f, None) for f in fields if f in as_text or f.name in asked}
    profiler = ColumnProfiler(engine, table, formats, fields, like=like)
    strict = {field.name for field in sensitive}
    rounded = _rounded(engine, table, profiler)
    texts = {
        name: replace(column, format=None)
        for name, column in profiler.columns.items()
        if column.format
        and (
            not _is_ordered(profiler, name, most_words=1 if name in strict else FEW)
            or (name in rounded and (name in strict or rounded[name] != "time"))
        )
    }
    if texts:
        profiler = ColumnProfiler(engine, table, formats, fields, like=like | texts)
    return _numbered(engine, profiler, rounded.keys() - texts.keys(), sensitive)


def _is_ordered(profiler: ColumnProfiler, name: str, *, most_words: int) -> bool:
    """Not codes, or numbers among too many words."""
    shape = profiler.shapes[name]
    dates = (shape.as_ymd, shape.as_dmy, shape.as_mdy, shape.as_ym, shape.as_my)
    readable = max(
        shape.as_point, shape.as_comma, *(dates if profiler.columns[name].is_date else ())
    )
    return name not in profiler.codes and shape.known - readable <= min(most_words, readable - 1)


def _rounded(engine: Engine, table: Table, profiler: ColumnProfiler) -> dict[str, str]:
    """The columns that hold more than their numbers say: a "time" of day, or further "digits"."""
    doubtful = [
        column
        for name, column in profiler.columns.items()
        if column.format in DATE_FORMATS
        or (column.format == "native" and (profiler.shapes[name].largest or 0) >= 2**53)
        or (column.format and column.field.storage == "number")
    ]
    if not doubtful:
        return {}
    fields = {column.field.position: column.field for column in doubtful}
    found = engine.numbers(
        "privacy/domain_facts.rounded",
        rows=table.rows,
        texts={place: expressions.text(field) for place, field in fields.items()},
        floats=[place for place, f in fields.items() if f.sql_type.upper().startswith("DOUBLE")],
        dates=[column.field.position for column in doubtful if column.is_date],
    )
    return {fields[place].name: lost for place, lost in found if lost}


def _numbered(
    engine: Engine, profiler: ColumnProfiler, by_day: Collection[str], sensitive: Sequence[Field]
) -> dict[str, Domain]:
    columns = profiler.columns
    codes = engine.table(
        "privacy/domain",
        read_values=profiler.read_values,
        dates=[c.field.position for c in columns.values() if c.format in DATE_FORMATS],
        sensitive=[field.position for field in sensitive],
        few=WORD_BITS,
    )
    sizes = {row.place: row for row in engine.fetch("privacy/domain_facts.sizes", codes=codes)}
    return {
        name: Domain(
            column, codes, size.distinct_values, size.numbers, bool(size.empties), name in by_day
        )
        for name, column in columns.items()
        for size in [sizes[column.field.position]]
    }
