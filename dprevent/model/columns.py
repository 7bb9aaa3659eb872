"""A column as it is stored and as it is read, and a test of its cells."""

import contextlib
import dataclasses
import datetime
import math
import operator
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from dprevent.model.bands import Band
from dprevent.text import fold, show_number

MONTH_FORMATS = ("ym", "my")  # a month is read as its first day
DATE_FORMATS = ("date", "ymd", "dmy", "mdy", *MONTH_FORMATS)
USUAL_FIRST_YEAR = 1940
_COMPARISONS = {
    "=": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}

Storage = Literal["text", "integer", "number", "single", "date", "boolean", "other"]


@dataclass(frozen=True)
class Field:
    """A column as the source stores it. In SQL it goes by position, as `c0`, `c1` and so on."""

    name: str
    position: int
    storage: Storage = "text"
    sql_type: str = "VARCHAR"
    stored_name: str = ""
    path: tuple[str, ...] = ()  # the source's column, then the fields of structs that lead here
    home: int = -1  # the position of that column in the source

    @property
    def title(self) -> str:
        """Its name in a table that we write."""
        return self.name if "#" in self.name else self.stored_name or self.name


@dataclass(frozen=True)
class Markers:
    """The values of a column that stand for "unknown"."""

    words: tuple[str, ...] = ()  # folded
    spellings: tuple[str, ...] = ()  # of the words
    numbers: tuple[float, ...] = ()  # codes, which are in no range
    named: tuple[float, ...] = ()  # the codes that a condition names, and so makes known values
    by_words: bool = False  # whether any of the usual words is a marker here
    spared: tuple[str, ...] = ()  # the usual words that are real values here

    @property
    def unknown_numbers(self) -> tuple[float, ...]:
        return tuple(number for number in self.numbers if number not in self.named)

    def hides(self, text: str | None, number: float | None) -> bool:
        return text in self.words or number in self.unknown_numbers

    def __or__(self, other: "Markers") -> "Markers":
        return Markers(
            tuple(sorted({*self.words, *other.words})),
            tuple(sorted({*self.spellings, *other.spellings})),
            tuple(sorted({*self.numbers, *other.numbers})),
            tuple(sorted({*self.named, *other.named})),
            self.by_words or other.by_words,
            tuple(sorted({*self.spared, *other.spared})),
        )


@dataclass(frozen=True)
class Column:
    """How a field's cells are read as text and as numbers. A date is the number YYYYMMDD."""

    field: Field
    format: str | None  # a format of `number` in columns/expressions.py
    # By folded text:
    spellings: Mapping[str, tuple[str, ...]] = dataclasses.field(default_factory=dict)
    by_folding: bool = False  # whether to fold each cell, where spellings cannot be known
    markers: Markers = dataclasses.field(default_factory=Markers)
    bands: tuple[Band, ...] = ()
    first_year: int = USUAL_FIRST_YEAR  # two-digit years lie in the hundred years from this one

    @property
    def is_date(self) -> bool:
        return self.format in DATE_FORMATS

    @property
    def shown_markers(self) -> tuple[str, ...]:
        """As the option `missing` takes them."""
        words = {fold(raw): raw.strip() for raw in reversed(self.markers.spellings)}
        return (*sorted(words.values()), *map(self.show, self.markers.unknown_numbers))

    def joined(self, other: "Column") -> "Column":
        """This reading, with what a later one found."""
        numeric = self if self.format else other
        return dataclasses.replace(
            self,
            format=numeric.format,
            spellings={**other.spellings, **self.spellings},
            markers=self.markers | other.markers,
            bands=self.bands or other.bands,
            first_year=numeric.first_year,
        )

    def number_of(self, text: str) -> float | None:
        """The number that a user's text means in this column."""
        with contextlib.suppress(ValueError):
            if self.is_date:
                day = text.strip()
                if self.format in MONTH_FORMATS and len(day) == len("YYYY-MM"):
                    day += "-01"
                return float(f"{datetime.date.fromisoformat(day):%Y%m%d}")
            number = float(text.replace(",", ".") if self.format == "comma" else text)
            return number if math.isfinite(number) else None
        return None

    def bands_in(self, match: "Match") -> list[Band]:
        """The bands that lie wholly inside a range."""
        if not match.is_range:
            return []
        sides = [(_COMPARISONS[o], x) for o, x in match.bounds if o != "!="]
        return [
            band
            for band in self.bands
            if all(meets(band.low, x) and meets(band.high, x) for meets, x in sides)
        ]

    def band_spellings(self, match: "Match") -> list[str]:
        """The cells that hold those bands: folded, if the column is read `by_folding`."""
        bands = self.bands_in(match)
        if self.by_folding:
            return [band.text for band in bands]
        return [spelling for band in bands for spelling in band.spellings]

    def holds(self, match: "Match", text: str | None, number: float | None) -> bool:
        """Whether a cell meets a match: the twin of `holds` in columns/expressions.py."""
        if match.is_range and (number is None or number in self.markers.numbers):
            return any(band.text == text for band in self.bands_in(match))
        return match.holds(text, number) and not (
            match.negated and self.markers.hides(text, number)
        )

    @property
    def kind_of_number(self) -> str:
        return "date (YYYY-MM-DD)" if self.format in DATE_FORMATS else "number"

    def show(self, number: float) -> str:
        if self.format in DATE_FORMATS:
            digits = f"{int(number):08}"
            return f"{digits[:4]}-{digits[4:6]}-{digits[6:]}"
        return show_number(number)


@dataclass(frozen=True)
class Match:
    """The cells of one column that equal a text, or whose number is within bounds."""

    column: str
    label: str
    text: str | None = None
    bounds: tuple[tuple[str, float], ...] = ()
    negated: bool = False  # every other cell whose value is known

    @property
    def is_value(self) -> bool:
        """Whether it is one value, and so excludes the column's other values."""
        return not self.negated and all(operator == "=" for operator, _ in self.bounds)

    @property
    def is_range(self) -> bool:
        return any(operator != "=" for operator, _ in self.bounds)

    def holds(self, text: str | None, number: float | None) -> bool:
        """For an ordinary value. `Column.holds` also knows the column's markers and bands."""
        if self.bounds:
            found = number is not None and all(_COMPARISONS[o](number, x) for o, x in self.bounds)
        else:
            found = text == self.text
        return found != self.negated and (number is not None or bool(text))
