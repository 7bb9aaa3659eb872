"""Resolve a typed condition against the values that its column really has."""

import math
from collections.abc import Sequence

from dprevent.columns.profiler import Value
from dprevent.errors import OptionError, flag
from dprevent.model.columns import MONTH_FORMATS, Column, Match
from dprevent.model.conditions import Condition
from dprevent.text import fold, listed

_BOOLEANS = {"1": "true", "0": "false", "t": "true", "f": "false"}


def find_value(text: str, column: Column, values: Sequence[Value]) -> Value | None:
    """The value that a user's text names: by its text, its number or one of its spellings."""
    key, number = fold(text), column.number_of(text)
    if column.field.storage == "boolean":
        key = _BOOLEANS.get(key, key)
    exact = (v for v in values if v.text == key or (number is not None and v.number == number))
    spelled = (v for v in values if key in map(fold, v.spellings))
    return next(exact, None) or next(spelled, None)


def no_such_value(
    option: str, text: str, column: Column, values: Sequence[Value], kind: str = ""
) -> OptionError:
    known = f"Its {kind}values are {listed(v.shown for v in values)}." if values else "It is empty."
    return OptionError(
        flag(option) + f": column '{column.field.name}' has no {kind}value '{text}'. {known}"
    )


def refuse_cut(column: Column, cut: float, what: str) -> None:
    """`cut` is the lowest number on the upper side. It must not fall within a band or a month."""
    if cut_bands := [band.shown for band in column.bands if band.is_cut_at(cut)]:
        raise OptionError(
            what + f" cuts the band {listed(cut_bands, 3)}, whose rows could be on either side. "
            f"Cut between the bands of '{column.field.name}': "
            f"{listed((band.shown for band in column.bands), 12)}."
        )
    if column.format in MONTH_FORMATS and 2 <= cut % 100 <= 28:
        raise OptionError(
            what
            + f" cuts the month {column.show(cut)[:7]}, and '{column.field.name}' holds no days."
        )


def resolve(condition: Condition, column: Column, values: Sequence[Value], option: str) -> Match:
    """`option` is the keyword of the option that gave the condition, for errors."""
    name = condition.column
    if not condition.operator:
        raise OptionError(
            flag(option) + f": give a value, as in '{name}=VALUE'. "
            f"The values are {listed(value.shown for value in values)}."
        )
    if not condition.compares:
        value = find_value(condition.value, column, values)
        if value is None:
            raise no_such_value(option, condition.value, column, values)
        return value.match(name, negated=condition.operator == "!=")
    number = column.number_of(condition.value)
    if number is None or not column.format:
        as_text = find_value(condition.operator + condition.value, column, values)
        if as_text:
            cause = f"To name that value, write '{name}={as_text.shown}'."
        elif column.format:
            cause = f"'{condition.value}' is not a {column.kind_of_number}."
        else:
            cause = f"'{name}' holds no numbers, but {listed(v.shown for v in values)}."
        raise OptionError(flag(option) + f": '{condition}' compares numbers. {cause}")
    label = f"{name}{condition.operator}{column.show(number)}"
    above = condition.operator in (">", "<=")
    refuse_cut(
        column, math.nextafter(number, math.inf) if above else number, flag(option) + f": '{label}'"
    )
    return Match(name, label, bounds=((condition.operator, number),))
