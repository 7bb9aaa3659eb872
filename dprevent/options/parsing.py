"""Read the value of one option. A parser takes the option's name, for its errors, and a value."""

import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import Any

from dprevent.errors import OptionError, flag
from dprevent.text import listed, show_number


def texts(value: Any) -> tuple[str, ...]:
    """One text or several, as a tuple. A mapping gives conditions: {"sex": "F"} is sex=F."""
    if value is None:
        return ()
    if isinstance(value, Mapping):
        return tuple(
            condition
            for column, own in value.items()
            for condition in [f"{column}={one}" for one in texts(own)] or [str(column)]
        )
    if isinstance(value, list | tuple):
        return tuple(text for one in value for text in texts(one))
    several = isinstance(value, Iterable) and not isinstance(value, str)
    return tuple(map(str, value)) if several else (str(value),)


def several(option: str, value: Any) -> tuple[str, ...]:
    return texts(value)


def as_text(option: str, value: Any) -> str:
    return str(value)


def one_of(option: str, value: Any, allowed: Iterable[str]) -> str:
    chosen = str(value).strip().lower()
    if chosen not in allowed:
        raise OptionError(flag(option) + f": '{chosen}' is not one of {listed(allowed)}.")
    return chosen


def whole(option: str, value: Any, least: int) -> int:
    if not (str(value).strip().isdecimal() and least <= int(value) < 2**31):
        raise OptionError(flag(option) + f": '{value}' must be a whole number, {least} or more.")
    return int(value)


def at_least(least: int) -> Callable[[str, Any], int]:
    """A parser of whole numbers."""
    return lambda option, value: whole(option, value, least)


def whole_or_all(option: str, value: Any) -> float:
    return math.inf if str(value).strip().lower() == "all" else whole(option, value, 0)


def port_number(option: str, value: Any) -> int:
    if (port := whole(option, value, 0)) > 65_535:
        raise OptionError(flag(option) + " must be 65535 at most.")
    return port


def exact(option: str, value: Any) -> Fraction:
    """A decimal number or a percentage, exactly."""
    text = str(value).strip()
    try:
        number = Fraction(repr(float(text.removesuffix("%")))) / (100 if "%" in text else 1)
    except ValueError:
        raise OptionError(flag(option) + f": '{value}' is not a number.") from None
    if 10**8 % number.denominator or abs(number) > 10**12:
        raise OptionError(
            flag(option) + f": '{value}' has too many digits; use 8 decimals at most."
        )
    return number


def share(option: str, value: Any) -> Fraction:
    number = exact(option, value)
    if not 0 <= number <= 1:
        raise OptionError(flag(option) + f": '{value}' must be between 0% and 100%.")
    return number


def as_percent(share: Fraction) -> str:
    return f"{show_number(float(share * 100))}%"


def up_to_one(option: str, value: Any) -> Fraction:
    number = exact(option, value)
    if not 0 < number <= 1:
        raise OptionError(flag(option) + f": {value} must be above 0, and 1 at most.")
    return number


def number_that(holds: Callable[[float], bool], allowed: str) -> Callable[[str, Any], float]:
    """A parser of numbers that pass a test, which `allowed` puts in words."""

    def parse(option: str, value: Any) -> float:
        number = float(exact(option, value))
        if not holds(number):
            raise OptionError(flag(option) + f": '{value}' must be {allowed}.")
        return number

    return parse


def files_by_column(option: str, value: Any) -> dict[str, Path]:
    """From COLUMN=FILE texts, or from a mapping."""
    pairs = (
        value if isinstance(value, Mapping) else dict(t.partition("=")[::2] for t in texts(value))
    )
    for column, path in pairs.items():
        if not isinstance(path, str | Path) or not path:
            raise OptionError(
                flag(option) + f": '{column}' needs the path of a file, as COLUMN=FILE."
            )
    return {str(column): Path(path).expanduser() for column, path in pairs.items()}


@dataclass(frozen=True)
class Amount:
    """A number of rows, or a share of some total."""

    number: Fraction
    is_share: bool

    @classmethod
    def parse(cls, option: str, value: Any) -> "Amount":
        if "%" in str(value):
            return cls(share(option, value), True)
        number = exact(option, value)
        if number < 0 or number.denominator > 1:
            raise OptionError(
                flag(option) + f": '{value}' must be a number of rows, such as 50, "
                "or a percentage, such as 2%."
            )
        return cls(number, False)

    def of(self, total: int) -> Fraction:
        return self.number * total if self.is_share else self.number

    def __str__(self) -> str:
        return as_percent(self.number) if self.is_share else str(self.number)


def positive_amount(option: str, value: Any) -> Amount:
    amount = Amount.parse(option, value)
    if not amount.number:
        raise OptionError(flag(option) + " must be more than 0.")
    return amount
