"""The values of a column, numbered, so that the partition works on small integers."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from dprevent.columns.formats import FEW
from dprevent.columns.profiler import ColumnProfiler
from dprevent.engines.base import Engine, Relation
from dprevent.errors import TableError
from dprevent.model.columns import DATE_FORMATS, Column, Field
from dprevent.model.layout import WORD_BITS
from dprevent.model.settings import Formats
from dprevent.tables.source import Table


@dataclass(frozen=True)
class Domain:
    column: Column
    codes: Relation  # domain.sql
    values: int  # the empty cell among them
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
    def at(self) -> int:
        return self.column.field.position

    @property
    def is_date(self) -> bool:
        return self.column.format in DATE_FORMATS

    @property
    def as_bits(self) -> bool:
        """Whether any set of its values is one word. Other columns are cut in their order."""
        return not self.numbers and not self.levels and self.values <= WORD_BITS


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
    asked = {table.field(name, "--categorical").name for name in formats.categorical}
    like = {f.name: Column(f, None) for f in fields if f in as_text or f.name in asked}
    survey = ColumnProfiler(engine, table, formats, fields, like=like)
    strict = {field.name for field in sensitive}
    rounded = _rounded(engine, table, survey)
    texts = {
        name: replace(column, format=None)
        for name, column in survey.columns.items()
        if column.format
        and (
            not _is_ordered(survey, name, most_words=1 if name in strict else FEW)
            or (name in rounded and (name in strict or rounded[name] != "time"))
        )
    }
    if texts:
        survey = ColumnProfiler(engine, table, formats, fields, like=like | texts)
    return _numbered(engine, survey, rounded.keys() - texts.keys(), sensitive)


def _is_ordered(survey: ColumnProfiler, name: str, *, most_words: int) -> bool:
    """Not codes, or numbers among too many words."""
    shape = survey.shapes[name]
    dates = (shape.as_ymd, shape.as_dmy, shape.as_mdy, shape.as_ym, shape.as_my)
    readable = max(shape.as_point, shape.as_comma, *(dates if survey.columns[name].is_date else ()))
    return name not in survey.codes and shape.known - readable <= min(most_words, readable - 1)


def _rounded(engine: Engine, table: Table, survey: ColumnProfiler) -> dict[str, str]:
    """The columns that hold more than their numbers say: a "time" of day, or further "digits"."""
    doubtful = [
        column
        for name, column in survey.columns.items()
        if column.format in DATE_FORMATS
        or (column.format == "native" and (survey.shapes[name].largest or 0) >= 2**53)
        or (column.format and column.field.storage == "number")
    ]
    if not doubtful:
        return {}
    found = engine.numbers("privacy/rounded", rows=table.rows, columns=doubtful, dates=DATE_FORMATS)
    names = {column.field.position: column.field.name for column in doubtful}
    return {names[place]: what for place, what in found if what}


def _numbered(
    engine: Engine, survey: ColumnProfiler, by_day: Collection[str], sensitive: Sequence[Field]
) -> dict[str, Domain]:
    columns = survey.columns
    codes = engine.table(
        "privacy/domain",
        read_values=survey.read_values,
        dates=[c.field.position for c in columns.values() if c.format in DATE_FORMATS],
        sensitive=[field.position for field in sensitive],
        bits=WORD_BITS,
    )
    sizes = {row.place: row for row in engine.fetch("privacy/domain_sizes", codes=codes)}
    return {
        name: Domain(
            column, codes, size.distinct_values, size.numbers, bool(size.empties), name in by_day
        )
        for name, column in columns.items()
        for size in [sizes[column.field.position]]
    }
