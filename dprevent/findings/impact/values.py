"""A column's values as keys that SQL can group by, and those keys as users read them."""

from dprevent.columns.expressions import filled, fold, row_number, row_text
from dprevent.model.columns import Column


def read_from(column: Column) -> list[str]:
    """The columns of sql/columns/rows.sql that `value_key` reads."""
    if column.format:
        return [f"c{column.field.position}", row_number(column)]
    return [row_text(column)]


def value_key(column: Column) -> str:
    """SQL for a text that is the same for every spelling of a value, and null if it is unknown."""
    key = f"nullif({fold(row_text(column))}, '')"
    if column.format:
        key = f"coalesce(cast({row_number(column)} + 0 as varchar), {key})"  # -0 + 0 is 0
    return f"case when {filled(column)} then {key} end"


def number_in(key: str, column: Column) -> float | None:
    """The number or date that a key stands for, if it is not a word."""
    return Column(column.field, "plain").number_of(key) if column.format else None


def show_value(key: str, column: Column, spelling: str | None = None) -> str:
    """A word gets its commonest spelling where that is known, or else `spelling`."""
    if (number := number_in(key, column)) is not None:
        return column.show(number)
    commonest, *_ = column.spellings.get(key) or [spelling or key]
    return " ".join(commonest.replace("\0", " ").split())
