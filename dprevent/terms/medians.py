"""Put its number in the place of `median`, in conditions such as `score<=median`."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Any

from dprevent.columns.expressions import row_number
from dprevent.columns.profiler import ColumnProfiler
from dprevent.columns.rows import counted_rows
from dprevent.engines.base import Engine
from dprevent.errors import OptionError, flag
from dprevent.model.columns import Column
from dprevent.model.conditions import Condition, parse_condition
from dprevent.model.settings import Settings
from dprevent.model.terms import Roles
from dprevent.tables.source import Table
from dprevent.terms.decision import Decision, resolve_decision
from dprevent.text import fold

_ANY = 19700101.0  # which rows count does not depend on where they are cut; this is a date too

Asked = Mapping[str, Mapping[str, Condition]]  # by option, and then by the condition's text


def with_medians(
    engine: Engine,
    table: Table,
    settings: Settings,
    counting: Callable[[Engine, Table, Settings], Decision] = resolve_decision,
) -> Settings:
    """Each median is that of the counted rows. One in `exclude` is taken before it excludes any."""
    options = ["exclude", "adverse", "truth"]
    if not settings.outside:
        options += ["protected", "reference"]
    asked = {o: own for o in options if (own := _at_median(getattr(settings, o), table, o))}
    if not asked:
        return settings
    columns = _columns(engine, table, settings, asked)

    def fixed(settings: Settings, some: Asked) -> Settings:
        """With the medians of the rows that count before these conditions are known."""
        anywhere = _rewritten(settings, asked, lambda name: columns[name].show(_ANY))
        exclude = tuple(text for text in settings.exclude if text not in asked.get("exclude", ()))
        roles = counting(engine, table, replace(anywhere, exclude=exclude)).roles
        roles = roles.reading(columns)
        return _rewritten(settings, some, lambda name: _median(engine, table, roles, name))

    if "exclude" in asked:
        settings = fixed(settings, {"exclude": asked["exclude"]})
    rest = {option: own for option, own in asked.items() if option != "exclude"}
    return fixed(settings, rest) if rest else settings


def _at_median(texts: Sequence[str], table: Table, option: str) -> dict[str, Condition]:
    """With `=` or `!=`, the word is a value like any other."""
    conditions = {
        text: parse_condition(text, table.names, flag(option))
        for text in texts
        if fold(text).endswith("median")
    }
    return {text: c for text, c in conditions.items() if c.compares and fold(c.value) == "median"}


def _columns(engine: Engine, table: Table, settings: Settings, asked: Asked) -> dict[str, Column]:
    names = {c.column: option for option, own in asked.items() for c in own.values()}
    fields = [table.field(name, "") for name in names]
    with engine.scope():
        columns = ColumnProfiler(engine, table, settings, fields, compared=names).columns
    for name, column in columns.items():
        if column.bands or not column.format:
            holds = f"bands such as '{column.bands[0].shown}'" if column.bands else "no numbers"
            raise OptionError(flag(names[name]) + f": '{name}' holds {holds}, so it has no median.")
    return columns


def _rewritten(settings: Settings, asked: Asked, value_of: Callable[[str], str]) -> Settings:
    """`value_of` takes a column's name."""
    changed: dict[str, Any] = {
        option: tuple(
            str(replace(own[text], value=value_of(own[text].column))) if text in own else text
            for text in getattr(settings, option)
        )
        for option, own in asked.items()
    }
    return replace(settings, **changed)


def _median(engine: Engine, table: Table, roles: Roles, name: str) -> str:
    """Halfway between the two middle numbers, or the earlier of two dates."""
    column = roles.columns[name]
    with engine.scope():
        middle = engine.one(
            "terms/median",
            rows=counted_rows(engine, table.rows, roles),
            number=row_number(column),
            markers=column.markers.numbers,
        )
    if middle.low is None:
        raise OptionError(f"No counted row has a number in '{name}', so it has no median.")
    if column.is_date:
        return column.show(middle.low)
    return column.show(float((Fraction(repr(middle.low)) + Fraction(repr(middle.high))) / 2))
