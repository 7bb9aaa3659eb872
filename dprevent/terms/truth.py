"""Work out which rows merited the adverse decision, and for which that is unknown."""

from dataclasses import replace

from dprevent.columns.matching import resolve
from dprevent.columns.profiler import ColumnProfiler
from dprevent.engines.base import Engine
from dprevent.errors import OptionError, flag
from dprevent.model.conditions import parse_condition
from dprevent.model.settings import Settings
from dprevent.model.terms import Roles
from dprevent.tables.source import Table
from dprevent.text import listed


def with_truth(
    engine: Engine, table: Table, settings: Settings, roles: Roles
) -> tuple[Roles, tuple[str, ...]]:
    """The roles that count only the rows whose truth is known, and notes on how it was read."""
    conditions = [parse_condition(text, table.names, flag("truth")) for text in settings.truth]
    name, *others = dict.fromkeys(condition.column for condition in conditions)
    if others:
        raise OptionError(
            flag("truth") + f" names {listed([name, *others])}, but the truth is one column."
        )
    if name == roles.decision.field.name:
        raise OptionError(flag("truth") + f": '{name}' is the decision, so it cannot be the truth.")
    for option, texts in (("protected", settings.protected), ("reference", settings.reference)):
        if any(parse_condition(text, table.names, flag(option)).column == name for text in texts):
            raise OptionError(f"'{name}' is the truth, so it cannot also make a group.")
    compares = any(condition.compares for condition in conditions)
    with engine.scope():
        profiler = ColumnProfiler(
            engine, table, settings, [table.field(name, "")], compared=[name] if compares else []
        )
        values = profiler.common_values([condition.value for condition in conditions])[name]
    column = profiler.columns[name]
    truth = tuple(resolve(condition, column, values, "truth") for condition in conditions)
    roles = replace(roles.reading(profiler.columns), truth=truth, truth_needs_number=compares)
    unmerited = [
        value.shown
        for value in values
        if not column.markers.hides(value.text, value.number)
        and not any(
            column.holds(match, value.text, value.number)
            for match in (*truth, *roles.exclude)
            if match.column == name
        )
    ]
    if compares or len(unmerited) <= 1:
        return roles, ()
    return roles, (
        f"These values of '{name}' count as not meriting the adverse decision: "
        f"{listed(unmerited, 10)}. Use " + flag("missing") + " for any that means unknown.",
    )
