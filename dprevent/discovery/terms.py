"""Resolve the settings against a table, once."""

from collections.abc import Sequence
from dataclasses import replace

from dprevent.discovery.bins import asked_bins
from dprevent.discovery.decision import Decision
from dprevent.discovery.groups import count_cells, load_members, make_groups, resolve_protected
from dprevent.discovery.items import Items, default_length, estimate_contexts, find_items, lay_out
from dprevent.discovery.survey import Survey
from dprevent.discovery.sweep import too_many_contexts
from dprevent.engines.base import Engine, Row
from dprevent.errors import OptionError, TableError
from dprevent.model import limits
from dprevent.model.settings import Settings
from dprevent.model.terms import Field, Layout, Reading, Roles, Terms
from dprevent.model.text import counted, listed
from dprevent.tables.source import Table


def resolve_terms(engine: Engine, table: Table, settings: Settings, decision: Decision) -> Terms:
    protected = resolve_protected(engine, table, settings, decision.roles)
    roles = protected.roles
    cells = count_cells(engine, table, roles)
    _check_decisions(cells, roles, table)
    groups = make_groups(cells, protected, settings)
    readings = {reading.column: reading for reading in protected.readings}
    readings[roles.decision.field.name] = Reading(roles.decision.field.name, "decision")
    if roles.weight:
        readings[roles.weight] = Reading(roles.weight, "weight")
    if settings.key:
        key = table.field(settings.key, "--key").name
        readings.setdefault(key, Reading(key, "key"))

    items: list[Items] = []
    asked = asked_bins(settings, table.names)
    if fields := _context_fields(table, settings, readings):
        with engine.scope():
            survey = Survey(engine, table, settings, fields, roles=roles, compared=asked)
            items, read = find_items(
                survey,
                load_members(engine, (cell.cell for cell in cells), groups),
                asked,
                least_support=min(group.support for group in groups),
                keep_outcomes=settings.context is not None,
            )
        roles = roles.reading(survey.columns)
        readings |= {reading.column: reading for reading in read}

    wanted = default_length(len(items)) if settings.max_context is None else settings.max_context
    length = int(min(wanted, len(items)))
    if settings.max_context is not None or settings.min_support:
        share = min(group.support / max(group.rows, 1) for group in groups)
        if share <= 1 and estimate_contexts(items, share, length) > 2 * limits.CONTEXTS:
            raise too_many_contexts()
    terms = Terms(
        settings,
        roles,
        groups,
        Layout(lay_out(items), length),
        tuple(readings.get(name, Reading(name, "ignored")) for name in table.names),
        cells=tuple(cell.cell for cell in cells),
        rows=sum(cell.n for cell in cells),
        adverse=sum(cell.c for cell in cells),
    )
    left_out = table.records - sum(cell.records for cell in cells)
    return replace(terms, notes=(*table.notes, *_notes(terms, decision, left_out)))


def _check_decisions(cells: Sequence[Row], roles: Roles, table: Table) -> None:
    name = roles.decision.field.name
    rows, adverse = sum(cell.n for cell in cells), sum(cell.c for cell in cells)
    if adverse in (0, rows):
        raise TableError(
            f"The decision '{name}' has only one value: {'every' if adverse else 'no'} counted row "
            f"meets {listed(match.label for match in roles.adverse)}, so there is nothing to compare."
        )


def _context_fields(table: Table, settings: Settings, taken: dict[str, Reading]) -> list[Field]:
    ignored = {table.field(name, "--ignore") for name in settings.ignore}
    if settings.context is None:
        return [field for field in table.fields if field.name not in taken and field not in ignored]
    chosen = [table.field(name, "--context") for name in settings.context]
    for field in chosen:
        if field.name in taken:
            raise OptionError(
                f"--context: '{field.name}' is the {taken[field.name].role} column, "
                "so it cannot be a context."
            )
    return [field for field in chosen if field not in ignored]


def _notes(terms: Terms, decision: Decision, left_out: int) -> list[str]:
    name = terms.roles.decision.field.name
    notes = []
    if left_out:
        causes = [f"'{name}' is empty"]
        if decision.left_out:
            causes[0] += f" or {listed((value.shown for value in decision.left_out), 5)}"
        causes += [match.label for match in terms.roles.exclude]
        notes.append(f"Left out {counted(left_out, 'row')} where {' or '.join(causes)}.")
    if len(decision.favourable) > 1 and not terms.roles.needs_number:
        notes.append(
            f"These values of '{name}' count as favourable: "
            f"{listed((value.shown for value in decision.favourable), 10)}. "
            "Use --exclude for any that is not a decision."
        )
    if outcomes := terms.with_role("outcome"):
        notes.append(
            f"Left out of contexts, as filled in after the decision: {listed(outcomes)}. "
            "A cleaned decision will contradict them."
        )
    if telling := [reading.column for reading in terms.readings if reading.gives_decision_away]:
        notes.append(
            f"These columns give the decision away: {listed(telling)}. They stay in contexts, since "
            "perfect redlining looks the same. Use --ignore for any that only records the outcome."
        )
    return notes
