"""Choose the values that a repair writes, in the table's own spelling."""

from dprevent.columns.matching import find_value, no_such_value
from dprevent.columns.profiler import Value
from dprevent.errors import OptionError, flag
from dprevent.terms.decision import Decision, meets
from dprevent.text import listed


def favourable_value(decision: Decision, change_to: str | None) -> str:
    column = decision.roles.decision
    name = column.field.name
    if change_to is None:
        if len(decision.favourable) != 1:
            raise OptionError(
                f"'{name}' has several favourable values: "
                f"{listed((value.shown for value in decision.favourable), 10)}. "
                "Say which to write with " + flag("change_to") + "."
            )
        return written(decision.favourable[0])
    if value := find_value(change_to, column, decision.favourable):
        return written(value)
    number = column.number_of(change_to)
    if number is None or not decision.roles.needs_number:
        raise no_such_value("change_to", change_to, column, decision.favourable, "favourable ")
    value = Value(None, number, change_to, 0, ())
    excluded = [match for match in decision.roles.exclude if match.column == name]
    if meets(column, [*decision.roles.adverse, *excluded], value):
        raise OptionError(
            flag("change_to") + f": {change_to} is not a favourable value of '{name}'."
        )
    if column.field.storage == "integer" and not number.is_integer():
        raise OptionError(
            flag("change_to") + f": '{name}' holds whole numbers, and {change_to} is not one."
        )
    return column.show(number).replace(".", "," if column.format == "comma" else ".")


def written(value: Value) -> str:
    return value.spellings[0] if value.spellings else value.shown


def adverse_value(decision: Decision) -> str:
    """The commonest."""
    if not decision.adverse:
        raise OptionError(
            "This method writes an adverse value, and none is common enough to choose."
        )
    return written(decision.adverse[0])
