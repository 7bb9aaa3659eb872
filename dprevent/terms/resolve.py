"""Resolve the settings against a table, once."""

from collections.abc import Sequence
from dataclasses import replace

from dprevent.columns.bins import asked_bins
from dprevent.columns.profiler import ColumnProfiler
from dprevent.engines.base import Engine, Row
from dprevent.errors import OptionError, TableError, flag
from dprevent.model import limits
from dprevent.model.columns import Column, Field
from dprevent.model.layout import Layout
from dprevent.model.settings import Settings
from dprevent.model.terms import Group, Reading, Roles, Terms, everyone
from dprevent.tables.source import Table
from dprevent.terms.background import link, read_background
from dprevent.terms.decision import Decision
from dprevent.terms.groups import count_by_group_bits, make_groups, resolve_protected
from dprevent.terms.items import (
    default_length,
    estimate_contexts,
    find_items,
    lay_out,
)
from dprevent.terms.notes import notes_on
from dprevent.text import listed


def resolve_terms(
    engine: Engine,
    table: Table,
    settings: Settings,
    decision: Decision,
    outside: Table | None = None,
) -> Terms:
    """`outside` is the table of --background or --background-rules."""
    roles, background, groups = decision.roles, None, tuple[Group, ...]()
    decided = Reading(
        roles.decision.field.name,
        "decision",
        missing=decision.missing,
        markers=roles.decision.shown_markers,
    )
    readings = {decided.column: decided}
    if not outside:
        protected = resolve_protected(engine, table, settings, roles)
        roles = protected.roles
        readings |= {reading.column: reading for reading in protected.readings}
    counts = count_by_group_bits(engine, table, roles)
    _check_decisions(counts, roles, table)
    rows = sum(count.n for count in counts)
    if not outside:
        groups = make_groups(counts, protected, settings)
    elif settings.background is not None:
        background = read_background(engine, outside, settings, rows)
        groups = background.groups
    for name, role in ((roles.weight, "weight"), (settings.key, "key")):
        if name:
            column = table.field(name, flag(role)).name
            readings.setdefault(column, Reading(column, role))
    terms = Terms(
        settings,
        roles,
        groups,
        Layout((), 0),
        tuple(readings.get(name, Reading(name, "ignored")) for name in table.names),
        rows=rows,
        adverse=sum(count.c for count in counts),
    )
    if outside and not background:
        from dprevent.terms.given_rules import with_given_rules

        terms = with_given_rules(engine, table, terms, outside)
    elif background:
        fields = [f for f in _context_fields(table, settings, readings) if background.has_key(f)]
        terms = _with_contexts(
            engine, table, terms, fields, [everyone(rows, min(g.support for g in groups))]
        )
        terms = replace(terms, background=link(engine, table, terms, background))
    else:
        terms = _with_contexts(
            engine, table, terms, _context_fields(table, settings, readings), groups
        )
    left_out = table.records - sum(count.records for count in counts)
    return replace(
        terms, left_out=left_out, notes=(*table.notes, *notes_on(terms, decision, left_out))
    )


def _with_contexts(
    engine: Engine, table: Table, terms: Terms, fields: Sequence[Field], groups: Sequence[Group]
) -> Terms:
    settings = terms.settings
    if not fields:
        return terms
    names = [*table.names, *(text.partition("=")[0] for text in settings.bins if settings.outside)]
    asked = asked_bins(settings, names[::-1])
    with engine.scope():
        profiler = ColumnProfiler(
            engine, table, settings, fields, roles=terms.roles, compared=asked
        )
        items, read = find_items(
            profiler, groups, asked, keep_outcomes=settings.context is not None
        )
    wanted = default_length(len(items)) if settings.max_context is None else settings.max_context
    length = int(min(wanted, len(items)))
    if settings.max_context is not None or settings.min_support:
        share = min(group.support / max(group.rows, 1) for group in groups)
        if share <= 1:
            limits.check_contexts(estimate_contexts(items, share, length) / 2)
    legitimate = [table.field(name, flag("explained_by")).name for name in settings.explained_by]
    readings = {reading.column: reading for reading in read}
    return replace(
        terms,
        roles=terms.roles.reading(profiler.columns),
        layout=lay_out(items, length, free=legitimate),
        readings=tuple(readings.get(reading.column, reading) for reading in terms.readings),
    )


def shapes_of(
    engine: Engine, table: Table, terms: Terms, fields: Sequence[Field]
) -> dict[str, Row]:
    """How some columns, read as text, go with this table's decisions."""
    if not fields:
        return {}
    with engine.scope():
        like = {field.name: Column(field, None) for field in fields}
        return ColumnProfiler(
            engine, table, terms.settings, fields, roles=terms.roles, like=like
        ).shapes


def _check_decisions(counts: Sequence[Row], roles: Roles, table: Table) -> None:
    name = roles.decision.field.name
    rows, adverse = sum(count.n for count in counts), sum(count.c for count in counts)
    if adverse in (0, rows):
        raise TableError(
            f"The decision '{name}' has only one value: {'every' if adverse else 'no'} counted row "
            f"meets {listed(match.label for match in roles.adverse)}, so there is nothing to compare."
        )


def _context_fields(table: Table, settings: Settings, taken: dict[str, Reading]) -> list[Field]:
    ignored = {table.field(name, flag("ignore")) for name in settings.ignore}
    chosen = [table.field(name, flag("context")) for name in settings.context or ()]
    chosen += [table.field(name, flag("explained_by")) for name in settings.explained_by]
    for field in chosen:
        if all(other.name in taken for other in chosen):
            raise OptionError(
                f"'{field.name}' is the {taken[field.name].role} column, so it cannot be a context."
            )
    if settings.context is None:
        chosen = [field for field in table.fields if field.name not in taken]
    return [
        field for field in dict.fromkeys(chosen) if field not in ignored and field.name not in taken
    ]
