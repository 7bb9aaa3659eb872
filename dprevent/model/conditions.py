"""Conditions as users type them: `COLUMN`, or `COLUMN=VALUE` with any comparison."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from dprevent.errors import OptionError
from dprevent.text import fold, listed

_OPERATOR = re.compile(r"(?=(!=|<=|>=|=|<|>))")


@dataclass(frozen=True)
class Condition:
    column: str
    operator: str = ""  # empty for a bare column
    value: str = ""

    @property
    def compares(self) -> bool:
        return self.operator in ("<", "<=", ">", ">=")

    def __str__(self) -> str:
        return f"{self.column}{self.operator}{self.value}"


def readings(text: str) -> Iterator[Condition]:
    """Every way to read the text as a condition, the longest column name first."""
    yield Condition(text)
    for match in reversed(list(_OPERATOR.finditer(text))):
        yield Condition(text[: match.start()], match[1], text[match.end(1) :].strip())


def parse_condition(text: str, names: Sequence[str], option: str) -> Condition:
    """Read a condition against the header, which settles where the column's name ends."""
    known = {fold(name): name for name in names}
    for reading in readings(text):
        if name := known.get(fold(reading.column)):
            return Condition(name, reading.operator, reading.value)
    raise _unknown(option, reading.column, names)


def find_column(text: str, names: Sequence[str], option: str) -> str:
    for name in names:
        if fold(name) == fold(text):
            return name
    raise _unknown(option, text, names)


def _unknown(option: str, column: str, names: Sequence[str]) -> OptionError:
    twins = [name for name in names if fold(name).rpartition("#")[0] == fold(column)]
    if twins:
        return OptionError(
            option + f": several columns are named '{column}'. Name one of {listed(twins)}."
        )
    return OptionError(
        option + f": there is no column '{column.strip()}'. The columns are {listed(names, 100)}."
    )
