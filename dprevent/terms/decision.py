"""Work out which rows count, how much, and which of them are adverse."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from dprevent.columns.expressions import row_number, row_text
from dprevent.columns.markers import check_marker_options
from dprevent.columns.matching import resolve
from dprevent.columns.profiler import ColumnProfiler, Value
from dprevent.columns.rows import counted_rows
from dprevent.engines.base import Engine
from dprevent.errors import OptionError, TableError, flag
from dprevent.model.columns import Column, Match
from dprevent.model.conditions import parse_condition
from dprevent.model.settings import Settings
from dprevent.model.terms import Roles
from dprevent.tables.source import Table
from dprevent.terms.truth import with_truth
from dprevent.text import counted, listed, show_number, skeleton

WeightOption = Literal["weight", "survey_weight", "background_weight"]

_MOST_WEIGHT = 1e15
_MOST_BACKGROUND = 1e9  # in scaled units, so that products of four counts fit in 38 digits


@dataclass(frozen=True)
class Decision:
    roles: Roles
    adverse: tuple[Value, ...]
    favourable: tuple[Value, ...]  # the commonest, where there are many
    left_out: tuple[Value, ...]  # markers, and values that are no number where one is compared
    missing: int  # rows whose decision is empty or a marker
    truth_notes: tuple[str, ...] = ()


def resolve_decision(
    engine: Engine, table: Table, settings: Settings, also: Sequence[str] = ()
) -> Decision:
    """`also` are further values to look for in the decision column."""
    engine.stages.begin("Choosing items")
    adverse = [parse_condition(text, table.names, flag("adverse")) for text in settings.adverse]
    exclude = [parse_condition(text, table.names, flag("exclude")) for text in settings.exclude]
    check_marker_options(settings, table.names)
    name = adverse[0].column
    if any(condition.column != name for condition in adverse):
        raise OptionError(
            flag("adverse") + f" names {listed(dict.fromkeys(c.column for c in adverse))}, "
            "but the decision is one column."
        )
    weight_option: WeightOption = "weight" if settings.weight else "survey_weight"
    weights = [
        table.field(w, flag(weight_option)) for w in (settings.weight, settings.survey_weight) if w
    ]
    if not table.records:
        raise TableError(f"{table.label} has no rows.")
    with engine.scope():
        profiler = ColumnProfiler(
            engine,
            table,
            settings,
            [table.field(condition.column, "") for condition in adverse + exclude] + weights,
            compared={c.column for c in adverse + exclude if c.compares}
            | {w.name for w in weights},
        )
        values = profiler.common_values([c.value for c in adverse + exclude] + list(also))
    columns = profiler.columns
    roles = Roles(
        columns,
        adverse=tuple(resolve(c, columns[name], values[name], "adverse") for c in adverse),
        exclude=tuple(resolve(c, columns[c.column], values[c.column], "exclude") for c in exclude),
        needs_number=any(condition.compares for condition in adverse),
    )
    excluded = [match for match in roles.exclude if match.column == name]
    column = columns[name]
    kept = [value for value in values[name] if not meets(column, excluded, value)]
    bad = [value for value in kept if meets(column, roles.adverse, value)]
    others = [value for value in kept if value not in bad]
    left_out = [
        value
        for value in others
        if column.markers.hides(value.text, value.number)
        or (roles.needs_number and not meets(column, roles.decided, value))
    ]
    favourable = [value for value in others if value not in left_out]
    _refuse_lookalikes(name, bad, favourable)
    notes: tuple[str, ...] = ()
    if settings.truth:
        roles, notes = with_truth(engine, table, settings, roles)
    if weights:
        roles = weighted(engine, table, roles, weights[0].name, weight_option)
    return Decision(
        roles,
        tuple(bad),
        tuple(favourable),
        tuple(left_out),
        profiler.shapes[name].missing_n,
        notes,
    )


def meets(column: Column, matches: Sequence[Match], value: Value) -> bool:
    return any(column.holds(match, value.text, value.number) for match in matches)


def _refuse_lookalikes(name: str, adverse: list[Value], favourable: list[Value]) -> None:
    skeletons = {skeleton(value.shown): value for value in adverse}
    for value in favourable:
        if twin := skeletons.get(skeleton(value.shown)):
            raise TableError(
                f"In column '{name}', '{twin.shown}' would count as adverse and '{value.shown}' as "
                "favourable, though they are spelled almost alike. Name every adverse spelling, as "
                f"in "
                + flag("adverse")
                + f" '{name}={twin.shown}' "
                + flag("adverse")
                + f" '{name}={value.shown}', "
                "or leave one out with " + flag("exclude") + "."
            )


def weighted(engine: Engine, table: Table, roles: Roles, name: str, option: WeightOption) -> Roles:
    """The roles with a column as their weight, once its values are found fit for that."""
    column = roles.columns[name]
    if not column.format:
        raise TableError(flag(option) + f": column '{name}' holds no numbers.")
    with engine.scope():
        rows = counted_rows(engine, table.rows, roles)
        found = engine.one(
            "terms/weights", rows=rows, weight=row_number(column), written=row_text(column)
        )
    if found.bad:
        raise TableError(
            flag(option) + f": column '{name}' must hold numbers of 0 or more, but does not in "
            f"{counted(found.bad, 'row')}, as with '{found.bad_example}'."
        )
    if not 0 < (found.total or 0) <= _MOST_WEIGHT:
        raise TableError(
            flag(option) + f": the weights in '{name}' must add up to between 0 and 10^15."
        )
    if option == "survey_weight" or (option != "weight" and found.fraction is not None):
        most = _MOST_WEIGHT if option == "survey_weight" else _MOST_BACKGROUND
        decimals = min(9, max(0, int(math.log10(most / found.total))))
        return replace(roles, weight=name, survey_scale=10**decimals)
    if found.fraction is not None:
        raise TableError(
            flag("weight")
            + f" takes whole frequencies, but '{name}' holds {show_number(found.fraction)}. "
            "For sampling weights use " + flag("survey_weight") + "."
        )
    return replace(roles, weight=name)
