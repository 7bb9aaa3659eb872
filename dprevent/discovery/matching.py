"""Resolve a typed condition against the values that its column really has."""

from collections.abc import Sequence

from dprevent.discovery.survey import Value, typed_number
from dprevent.errors import OptionError
from dprevent.model.columns import Column, Match
from dprevent.model.conditions import Condition
from dprevent.model.text import fold, listed

_BOOLEANS = {"1": "true", "0": "false", "t": "true", "f": "false"}


def find_value(text: str, column: Column, values: Sequence[Value]) -> Value | None:
    """The value that a user's text names: by its text, its number or one of its spellings."""
    key, number = fold(text), typed_number(text, column)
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
        f"{option}: column '{column.field.name}' has no {kind}value '{text}'. {known}"
    )


def resolve(condition: Condition, column: Column, values: Sequence[Value], option: str) -> Match:
    name = condition.column
    if not condition.operator:
        raise OptionError(
            f"{option}: give a value, as in '{name}=VALUE'. "
            f"The values are {listed(value.shown for value in values)}."
        )
    if not condition.compares:
        value = find_value(condition.value, column, values)
        if value is None:
            raise no_such_value(option, condition.value, column, values)
        return value.match(name, negated=condition.operator == "!=")
    number = typed_number(condition.value, column)
    if number is None or not column.format:
        as_text = find_value(condition.operator + condition.value, column, values)
        if as_text:
            cause = f"To name that value, write '{name}={as_text.shown}'."
        elif column.format:
            cause = f"'{condition.value}' is not a {column.kind_of_number}."
        else:
            cause = f"'{name}' holds no numbers, but {listed(v.shown for v in values)}."
        raise OptionError(f"{option}: '{condition}' compares numbers. {cause}")
    label = f"{name}{condition.operator}{column.show(number)}"
    return Match(name, label, bounds=((condition.operator, number),))
