"""Look at some columns: their distinct values, and how each is to be read."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from dprevent.columns import expressions
from dprevent.columns.centuries import first_year
from dprevent.columns.formats import choose_format, decimal_mark, holds_codes, named_like_code
from dprevent.columns.markers import (
    OUTERMOST,
    MarkerOptions,
    count_markers,
    find_markers,
    looks_like_code,
)
from dprevent.columns.patterns import DATES, UNCLEAR_MONTH
from dprevent.columns.scan import scan_values
from dprevent.engines.base import Engine, Relation, Row
from dprevent.errors import TableError, flag
from dprevent.model.bands import find_bands
from dprevent.model.columns import Column, Field, Markers, Match
from dprevent.model.conditions import find_column
from dprevent.model.settings import Formats
from dprevent.model.terms import Roles
from dprevent.tables.source import Table
from dprevent.text import fold

LISTED = 100  # how many of a column's commonest values are fetched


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


class ColumnProfiler:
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
        asked = {
            find_column(name, table.names, flag("categorical")) for name in settings.categorical
        }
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
        self.values = scan_values(engine, table, list(unique.values()), roles)
        shapes = engine.fetch(
            "columns/shapes",
            values=self.values,
            date_patterns=DATES,
            unclear_month=UNCLEAR_MONTH,
            plain_number=expressions.number("raw", "plain"),
            point_number=expressions.number("digits", "point"),
            comma_number=expressions.number("digits", "comma"),
        )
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
        earlier = {**(roles.columns if roles else {}), **like}
        self._place_short_years(earlier, compared)
        options = {
            name: MarkerOptions.about(name, settings, [*table.names, name]) for name in unique
        }
        self._find_markers_and_bands(options, earlier)
        self.codes |= {
            name
            for name, column in self.columns.items()
            if name not in compared and holds_codes(column, self.shapes[name])
        }

    def _place_short_years(self, earlier: Mapping[str, Column], compared: Collection[str]) -> None:
        for name, column in self.columns.items():
            if column.format not in ("dmy", "mdy", "my"):
                continue
            if name in earlier and earlier[name].format == column.format:
                self.columns[name] = replace(column, first_year=earlier[name].first_year)
                continue
            year = expressions.date_part(expressions.plain("raw"), column.format, "y")
            found = self.engine.numbers(
                "columns/short_years", values=self.values, place=column.field.position, year=year
            )
            if years := [year for (year,) in found]:
                start = first_year(name, years, compared=name in compared)
                self.columns[name] = replace(column, first_year=start)

    def _find_markers_and_bands(
        self, options: Mapping[str, MarkerOptions], earlier: Mapping[str, Column]
    ) -> None:
        odd = self._odd_values(options, earlier)
        for name, column in self.columns.items():
            shape = self.shapes[name]
            if self._may_hold_bands(name):
                spellings: dict[str, tuple[str, ...]] = {}
                for row in (row for row in odd[name] if row.folded):
                    spellings[row.folded] = (*spellings.get(row.folded, ()), row.raw)
                bands = find_bands(
                    spellings, whole=not shape.fractions, decimal_comma=column.format == "comma"
                )
                column = replace(column, bands=bands)
            if column.format == "plain" and not (shape.as_plain or column.bands or name in earlier):
                column = replace(column, format=None)
            before = earlier[name].markers if name in earlier else Markers()
            markers = find_markers(column, options[name], odd[name], before)
            bands = tuple(band for band in column.bands if band.text not in markers.words)
            self.columns[name] = replace(column, markers=markers, bands=bands)
            count_markers(shape, markers, odd[name])

    def _may_hold_bands(self, name: str) -> bool:
        shape = self.shapes[name]
        numeric = self.columns[name].format in ("plain", "point", "comma")
        return numeric and shape.known > max(shape.as_point, shape.as_comma)

    def _odd_values(
        self, options: Mapping[str, MarkerOptions], earlier: Mapping[str, Column]
    ) -> dict[str, list[Row]]:
        """Commonest first. They are fetched only where a column's shape leaves room for some."""
        doubtful, texts, numbers = [], set[str](), set[float | None]()
        for name, column in self.columns.items():
            shape, own = self.shapes[name], options[name]
            before = earlier[name].markers if name in earlier else Markers()
            given = [*own.missing, *before.words, *map(column.show, before.numbers)]
            usual_words = shape.spellings > shape.known
            if (
                given
                or (usual_words and (own.by_words or own.not_missing or own.named))
                or (column.format and any(map(looks_like_code, (shape.lowest, shape.highest))))
                or column.format == "comma"
                or self._may_hold_bands(name)
            ):
                doubtful.append(column)
                texts.update(map(fold, given))
                numbers.update(map(column.number_of, given))
        odd: dict[str, list[Row]] = {name: [] for name in self.columns}
        if doubtful:
            found = self.engine.fetch(
                "columns/odd_values",
                read_values=self._read(doubtful),
                banded=[c.field.position for c in doubtful if self._may_hold_bands(c.field.name)],
                outermost=OUTERMOST,
                texts=sorted(texts),
                numbers=sorted(number for number in numbers if number is not None),
            )
            for row in sorted(found, key=lambda row: (-row.n, row.raw or "")):
                odd[self._names[row.place]].append(row)
        return odd

    def _read(self, columns: Sequence[Column]) -> Relation:
        readers = defaultdict(list)
        for column in columns:
            if column.format and column.format not in ("native", "date"):
                raw = "raw" if column.format == "plain" else expressions.plain("raw")
                reader = expressions.number(raw, column.format, column.first_year)
                readers[reader].append(column.field.position)
        markers = {column.field.position: column.markers for column in columns}
        return self.engine.view(
            "columns/read_values",
            values=self.values,
            places=list(markers),
            readers=readers,
            markers=markers,
        )

    def forget(self, names: Iterable[str]) -> None:
        """Spend nothing more on these columns."""
        for name in list(names):
            del self.columns[name]

    @cached_property
    def read_values(self) -> Relation:
        return self._read(list(self.columns.values()))

    def common_values(self, asked: Sequence[str] = ()) -> dict[str, list[Value]]:
        """Each column's commonest values, and those of `asked` that it has."""
        numbers = {column.number_of(text) for text in asked for column in self.columns.values()}
        found = self.engine.fetch(
            "columns/common_values",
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
