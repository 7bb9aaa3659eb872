"""Read the value of one option. Each error names the option."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from dprevent.errors import OptionError
from dprevent.errors import flag as flag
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


def choice(options: Mapping[str, Any], option: str, allowed: Iterable[str], default: str) -> str:
    value = str(options.get(option, default)).strip().lower()
    if value != default and value not in allowed:
        raise OptionError(flag(option) + f": '{value}' is not one of {listed(allowed)}.")
    return value


def whole(option: str, value: Any, least: int) -> int:
    if not (str(value).strip().isdecimal() and least <= int(value) < 2**31):
        raise OptionError(flag(option) + f": '{value}' must be a whole number, {least} or more.")
    return int(value)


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
        return f"{show_number(float(self.number * 100))}%" if self.is_share else str(self.number)
