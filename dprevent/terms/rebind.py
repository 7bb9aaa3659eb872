"""Carry resolved terms over to another table, which may spell and type its values differently."""

from collections.abc import Iterable
from dataclasses import replace

from dprevent.columns.profiler import ColumnProfiler
from dprevent.engines.base import Engine
from dprevent.model.columns import Match
from dprevent.model.layout import Layout
from dprevent.model.settings import Settings
from dprevent.model.terms import Roles
from dprevent.tables.source import Table


def matches_of(roles: Roles, *layouts: Layout) -> list[Match]:
    items = (item for layout in layouts for column in layout.columns for item in column.items)
    return [*roles.adverse, *roles.exclude, *roles.protected, *roles.reference, *items]


def profile_like(
    engine: Engine,
    table: Table,
    settings: Settings,
    roles: Roles,
    names: Iterable[str],
    matches: Iterable[Match],
) -> ColumnProfiler:
    """Read these columns of `table` as `roles` reads them, and find the spellings of `matches`."""
    fields = {name: replace(table.field(name, table.label), name=name) for name in names}
    like = {name: roles.columns[name] for name in fields}
    profiler = ColumnProfiler(
        engine, table, replace(settings, categorical=()), fields.values(), like=like
    )
    profiler.common_values(
        sorted({match.text for match in matches if match.text and match.column in fields})
    )
    return profiler


def rebind(
    engine: Engine, table: Table, settings: Settings, roles: Roles, *layouts: Layout
) -> Roles:
    with engine.scope():
        profiler = profile_like(
            engine, table, settings, roles, roles.columns, matches_of(roles, *layouts)
        )
    return replace(roles, columns=profiler.columns)
