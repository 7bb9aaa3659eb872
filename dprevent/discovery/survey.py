"""Look at some columns: their distinct values, and how each is to be read."""

import contextlib
import datetime
import math
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from dprevent.discovery.formats import choose_format, decimal_mark, named_like_code
from dprevent.engines.base import Engine, Relation, Row
from dprevent.errors import TableError
from dprevent.model.columns import DATE_FORMATS, Column, Field, Match
from dprevent.model.conditions import find_column
from dprevent.model.settings import Formats
from dprevent.model.terms import Roles
from dprevent.model.text import MISSING, fold
from dprevent.tables.source import Table

LISTED = 100  # how many of a column's commonest values are fetched
_MOST_VARIETY, _MOST_COMBINATIONS = 100, 10_000


@dataclass(frozen=True)
class Value:
    """One distinct value of a column: a folded text or a number, with all its spellings."""

    text: str | None
    number: float | None
    shown: str
    rows: int
    spellings: tuple[str, ...]

    def match(self, column: str, *, negated: bool = False) -> Match:
        label = f"{column}{'!=' if negated else '='}{self.shown}"
        bounds = () if self.number is None else (("=", self.number),)
        return Match(column, label, self.text, bounds, negated)


def typed_number(text: str, column: Column) -> float | None:
    """The number that a user's text means in this column."""
    with contextlib.suppress(ValueError):
        if column.format in DATE_FORMATS:
            return float(f"{datetime.date.fromisoformat(text.strip()):%Y%m%d}")
        number = float(text.replace(",", ".") if column.format == "comma" else text)
        return number if math.isfinite(number) else None
    return None


def _batches(engine: Engine, table: Table, fields: list[Field]) -> list[list[Field]]:
    """Columns with few values are counted together, since each scan works out every row's cell."""
    if len(fields) < 3 or table.records < 100_000:
        return [[field] for field in fields]
    (varieties,) = engine.numbers("discovery/variety", rows=table.rows, fields=fields)
    batches: list[list[Field]] = []
    combinations = math.inf
    for variety, field in sorted(zip(varieties, fields, strict=True), key=lambda pair: pair[0]):
        combinations *= variety + 1
        if combinations > _MOST_COMBINATIONS or variety > _MOST_VARIETY:
            batches.append([])
            combinations = variety + 1
        batches[-1].append(field)
    return batches


class Survey:
    """The values of some fields, over the rows that `roles` counts, or else over all rows."""

    def __init__(
        self,
        engine: Engine,
        table: Table,
        settings: Formats,
        fields: Iterable[Field],
        *,
        roles: Roles | None = None,
        compared: Collection[str] = (),
        like: Mapping[str, Column] | None = None,
    ) -> None:
        """`compared` columns must be read as numbers. Those in `like` are read as they were there."""
        self.engine = engine
        asked = {find_column(name, table.names, "--categorical") for name in settings.categorical}
        unique = {field.name: field for field in fields}
        like = like or {}
        compared = {*compared, *(name for name, column in like.items() if column.format)}
        self.codes = {
            name
            for name in unique
            if name in asked or (named_like_code(name) and name not in compared)
        }
        for name in self.codes.difference(compared):
            if unique[name].storage == "integer":  # long codes would collide as doubles
                unique[name] = replace(unique[name], storage="other")
        for name, column in like.items():
            if not column.format and unique[name].storage in ("integer", "number", "date"):
                unique[name] = replace(unique[name], storage="other")
        # For many columns of few rows, planning the view for each costs more than a copy.
        make = engine.table if table.records < 1000 * (len(unique) - 20) else engine.view
        rows = make("discovery/rows", source=table.rows, roles=roles) if roles else table.rows
        self.values = engine.table(
            "discovery/values",
            rows=rows,
            batches=_batches(engine, table, list(unique.values())),
            roles=roles,
        )
        shapes = engine.fetch("discovery/shapes", values=self.values, missing=MISSING)
        if not shapes:
            raise TableError(f"No row of {table.label} counts as a decision.")
        self._names = {field.position: name for name, field in unique.items()}
        self.shapes = {self._names[shape.place]: shape for shape in shapes}
        mark = decimal_mark(shapes, settings)
        self.columns: dict[str, Column] = {}
        for name, field in unique.items():
            chosen = None
            if name not in like or like[name].format:
                chosen = choose_format(
                    field,
                    self.shapes[name],
                    compared=name in compared,
                    mark=mark,
                    delimiter=table.delimiter,
                    date_order=settings.date_order,
                ) or ("plain" if name in like else None)
            self.columns[name] = Column(field, chosen)

    def forget(self, names: Iterable[str]) -> None:
        """Spend nothing more on these columns."""
        for name in list(names):
            del self.columns[name]

    @cached_property
    def read_values(self) -> Relation:
        return self.engine.view(
            "discovery/read_values", values=self.values, columns=list(self.columns.values())
        )

    def common_values(self, asked: Sequence[str] = ()) -> dict[str, list[Value]]:
        """Each column's commonest values, and those of `asked` that it has."""
        numbers = {typed_number(text, column) for text in asked for column in self.columns.values()}
        found = self.engine.fetch(
            "discovery/common_values",
            read_values=self.read_values,
            most=LISTED,
            texts=[fold(text) for text in asked],
            numbers=sorted(number for number in numbers if number is not None),
        )
        return self.gather(found)

    def gather(self, found: list[Row]) -> dict[str, list[Value]]:
        """Fold fetched spellings into values, commonest first, and note them in `columns`."""
        spelled: dict[tuple[str, str | None, float | None], list[Row]] = defaultdict(list)
        for row in sorted(found, key=lambda row: (-row.n, row.raw or "")):
            spelled[self._names[row.place], row.folded, row.number].append(row)
        values: dict[str, list[Value]] = {name: [] for name in self.columns}
        for (name, text, number), rows in spelled.items():
            raws = tuple(row.raw for row in rows if row.raw is not None)
            if number is None:
                shown = " ".join(raws[0].replace("\0", " ").split()) if raws else ""
            else:
                shown = self.columns[name].show(number)
            values[name].append(Value(text, number, shown, sum(row.n for row in rows), raws))
        for name, column in self.columns.items():
            spellings = {v.text: v.spellings for v in values[name] if v.text is not None}
            self.columns[name] = replace(column, spellings={**column.spellings, **spellings})
            values[name] = sorted(
                (value for value in values[name] if value.text != ""),
                key=lambda value: (-value.rows, value.text or "", value.number or 0),
            )
        return values
