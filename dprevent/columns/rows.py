"""The rows that count as decisions, each with its readings, groups, decision and weight."""

from typing import Any

from dprevent.columns.expressions import (
    any_holds,
    cell_number,
    filled,
    holds,
    row_number,
    row_text,
    text,
)
from dprevent.engines.base import Engine, Relation
from dprevent.engines.templates import render
from dprevent.model.terms import Roles


def counted_rows(engine: Engine, source: Relation, roles: Roles, *, copy: bool = False) -> Relation:
    """A view of sql/columns/rows.sql over a table's rows, or a `copy` of what it gives."""
    make = engine.table if copy else engine.view
    return make("columns/rows", source=source, **_expressions(roles))


def counted_rows_sql(source: Relation | str, roles: Roles) -> str:
    """The same as a SELECT, to stand inside another query."""
    return render("columns/rows", source=source, **_expressions(roles))


def _expressions(roles: Roles) -> dict[str, Any]:
    columns = roles.columns
    readings = [
        (row_number(column), cell_number(column))
        if column.format
        else (row_text(column), text(column.field))
        for column in columns.values()
    ]
    may_be_control = {}
    for name, bit in roles.barring_bits.items():
        references = roles.references_in(name)
        may_be_control[bit] = (
            any_holds(references, columns) if references else filled(columns[name])
        )
    is_decided = None
    if roles.adverse:
        is_decided = (
            any_holds(roles.decided, columns) if roles.needs_number else filled(roles.decision)
        )
    return {
        "is_known": _truth_is_known(roles) if roles.truth else None,
        "is_merited": any_holds(roles.truth, columns),
        "merited": roles.merited,
        "readings": readings,
        "is_protected": {1 << n: holds(match, columns) for n, match in enumerate(roles.protected)},
        "may_be_control": may_be_control,
        "is_adverse": any_holds(roles.adverse, columns),
        "is_decided": is_decided,
        "is_excluded": any_holds(roles.exclude, columns) if roles.exclude else None,
        "weight": row_number(columns[roles.weight]) if roles.weight else None,
        "weight_scale": roles.survey_scale or 1,
    }


def _truth_is_known(roles: Roles) -> str:
    if roles.truth_needs_number:
        return any_holds(roles.truth_known, roles.columns)
    return filled(roles.columns[roles.truth[0].column])
