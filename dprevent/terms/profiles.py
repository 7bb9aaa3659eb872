"""The one-hot table: each row's items as bits, with equal rows folded into one profile."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from dprevent.columns.expressions import holds, row_text
from dprevent.engines.base import Engine, Relation
from dprevent.engines.templates import literal
from dprevent.model.columns import Column
from dprevent.model.layout import ItemColumn, Layout
from dprevent.model.terms import Roles


@dataclass(frozen=True)
class ColumnBits:
    """SQL for which bit of one word a column gives a row."""

    conditions: dict[int, str]  # by bit
    has_none: str | None  # one lookup that spares most rows the many comparisons, where it can


Encoding = list[list[ColumnBits]]  # for each word


def encode(
    layout: Layout, columns: Mapping[str, Column], only: Sequence[ItemColumn] | None = None
) -> Encoding:
    """Of all the layout's columns, or `only` some."""
    wanted = layout.columns if only is None else only
    return [
        [_column_bits(column, word, columns) for column in wanted if word in column.words]
        for word in layout.words
    ]


def _column_bits(column: ItemColumn, word: int, columns: Mapping[str, Column]) -> ColumnBits:
    items = column.words[word]
    conditions = {bit: holds(item, columns) for bit, item in items.items()}
    if len(column.words) <= 2 or any(item.bounds or item.negated for item in items.values()):
        return ColumnBits(conditions, None)
    read = columns[column.name]
    spellings = [one for item in items.values() for one in read.spellings.get(item.text or "", ())]
    has_none = f"{row_text(read)} not in ({literal(spellings)})"
    return ColumnBits(conditions, has_none if spellings else None)


def count_profiles(
    engine: Engine, rows: Relation, roles: Roles, layout: Layout, *, as_view: bool = False
) -> Relation:
    """`rows` are those of `counted_rows`."""
    make = engine.view if as_view else engine.table
    return make(
        "terms/profiles.count",
        rows=rows,
        words=layout.words,
        encoding=encode(layout, roles.columns),
        weighting=roles.weighting,
    )
