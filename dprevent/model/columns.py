"""A column as it is stored and as it is read, and a test of its cells."""

import dataclasses
import operator
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from dprevent.model.text import show_number

DATE_FORMATS = ("date", "ymd", "dmy", "mdy")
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
class Column:
    """How a field's cells are read as text and as numbers. A date is the number YYYYMMDD."""

    field: Field
    format: str | None  # a format of `number` in sql/discovery/reading.sql
    # By folded text:
    spellings: Mapping[str, tuple[str, ...]] = dataclasses.field(default_factory=dict)
    by_folding: bool = False  # whether to fold each cell, where spellings cannot be known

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
    negated: bool = False  # every other cell that is not empty

    @property
    def is_value(self) -> bool:
        """Whether it is one value, and so excludes the column's other values."""
        return not self.negated and all(operator == "=" for operator, _ in self.bounds)

    def holds(self, text: str | None, number: float | None) -> bool:
        """The twin of `holds` in sql/discovery/reading.sql."""
        if self.bounds:
            found = number is not None and all(_COMPARISONS[o](number, x) for o, x in self.bounds)
        else:
            found = text == self.text
        return found != self.negated and (number is not None or bool(text))
