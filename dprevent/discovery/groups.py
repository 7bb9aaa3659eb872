"""The protected groups: conditions, the values of bare columns, and their combinations."""

import itertools
import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from dprevent.discovery.bins import asked_bins, find_bins
from dprevent.discovery.matching import resolve
from dprevent.discovery.survey import Survey
from dprevent.engines.base import Engine, Relation, Row
from dprevent.errors import LimitError, OptionError, TableError
from dprevent.model import limits
from dprevent.model.conditions import parse_condition
from dprevent.model.settings import Settings
from dprevent.model.terms import Group, Match, Reading, Roles
from dprevent.model.text import fold, marks_missing
from dprevent.tables.source import Table

LEAST_ROWS = 20
_MOST_CELLS = 20_000


@dataclass(frozen=True)
class Protected:
    roles: Roles
    named: frozenset[Match]  # the conditions that the user gave by value
    readings: tuple[Reading, ...]


def resolve_protected(engine: Engine, table: Table, settings: Settings, roles: Roles) -> Protected:
    conditions = [parse_condition(text, table.names, "--protected") for text in settings.protected]
    decision = roles.decision.field.name
    if any(condition.column == decision for condition in conditions):
        raise OptionError(f"--protected: '{decision}' is the decision, so it cannot be a group.")
    bare = {condition.column for condition in conditions if not condition.operator}
    asked = {n: cuts for n, cuts in asked_bins(settings, table.names).items() if n in bare}
    compared = {c.column for c in conditions if c.compares} | set(asked)
    compared |= {name for name, column in roles.columns.items() if column.format}
    with engine.scope():
        fields = [table.field(condition.column, "") for condition in conditions]
        survey = Survey(engine, table, settings, fields, roles=roles, compared=compared)
        values = survey.common_values([condition.value for condition in conditions])
        survey.codes |= set(survey.columns) - bare
        bins = find_bins(survey, asked)

    named, matches = set(), []
    for condition in conditions:
        name = condition.column
        if condition.operator:
            match = resolve(condition, survey.columns[name], values[name], "--protected")
            named.add(match)
            matches.append(match)
            continue
        own = bins[name].matches() if name in bins else []
        own += [
            value.match(name)
            for value in values[name]
            if not marks_missing(value.text or "") and (name not in bins or value.number is None)
        ]
        if not own:
            raise TableError(f"--protected: column '{name}' has no values.")
        matches += own
    for name in survey.columns:
        repeats = [value for value in values[name] if value.text == fold(name)]
        if repeats and fold(decision) in roles.decision.spellings and name not in roles.columns:
            _refuse_second_header(engine, table, roles, survey, repeats[0].match(name))
    unique = sorted(set(matches), key=lambda match: (match.column.lower(), match.label))
    if len(unique) > limits.PROTECTED_CONDITIONS:
        widest = Counter(match.column for match in unique).most_common(1)[0][0]
        raise LimitError(
            f"--protected gives more than {limits.PROTECTED_CONDITIONS} groups before they are "
            f"combined, which is the limit. Name the values of '{widest}' that matter, "
            "or cut it with --bins."
        )
    return Protected(
        replace(roles.reading(survey.columns), protected=tuple(unique)),
        frozenset(named),
        tuple(
            Reading(name, "protected", cuts=bins[name].spelled if name in bins else ())
            for name in survey.columns
        ),
    )


def _refuse_second_header(
    engine: Engine, table: Table, roles: Roles, survey: Survey, match: Match
) -> None:
    """Joined files repeat their header, which would pass for one favourable decision."""
    name = roles.decision.field.name
    header = (match, Match(name, "", fold(name)))
    cells = count_cells(engine, table, replace(roles.reading(survey.columns), protected=header))
    if len(cells) > 1 and {cell.cell for cell in cells} == {0, 3}:
        raise TableError(
            f"The header of {table.label} is repeated among its rows. "
            f"Remove it there, or add --exclude '{name}={name}'."
        )


def count_cells(engine: Engine, table: Table, roles: Roles) -> list[Row]:
    """The combinations of protected conditions that occur, with their counts."""
    with engine.scope():
        rows = engine.view("discovery/rows", source=table.rows, roles=roles)
        cells = engine.fetch("discovery/cells", rows=rows, roles=roles, most=_MOST_CELLS)
    if len(cells) == _MOST_CELLS:
        raise _too_many_groups()
    return cells


def make_groups(
    cells: Sequence[Row], protected: Protected, settings: Settings
) -> tuple[Group, ...]:
    matches = protected.roles.protected
    sizes: Counter[int] = Counter(
        {1 << i: 0 for i, m in enumerate(matches) if m in protected.named}
    )
    for cell in cells:
        held = [i for i in range(len(matches)) if cell.cell >> i & 1]
        by_column = itertools.groupby(held, key=lambda i: matches[i].column)
        for choice in itertools.product(*([0, *(1 << i for i in own)] for _, own in by_column)):
            if any(choice) and cell.n:
                sizes[sum(choice)] += cell.n
            if len(sizes) > limits.GROUPS:
                raise _too_many_groups()
    total = sum(cell.n for cell in cells)
    groups: list[Group] = []
    for mask in sorted(sizes, key=lambda mask: (mask.bit_count(), mask)):
        own = [match for i, match in enumerate(matches) if mask >> i & 1]
        groups.append(
            Group(
                id=len(groups),
                label=" & ".join(match.label for match in own),
                mask=mask,
                named=len(own) == 1 and own[0] in protected.named,
                rows=sizes[mask],
                support=support(settings, sizes[mask], total),
            )
        )
    return tuple(groups)


def support(settings: Settings, group_rows: int, all_rows: int) -> int:
    if settings.min_support:
        return math.ceil(settings.min_support.of(all_rows))
    return max(LEAST_ROWS, -(-group_rows // 50))


def load_members(engine: Engine, cells: Iterable[int], groups: Sequence[Group]) -> Relation:
    """Which cells make up which group."""
    return engine.load(
        {"cell": "bigint", "group_id": "integer", "support": "bigint"},
        [(cell, g.id, g.support) for cell in cells for g in groups if cell & g.mask == g.mask],
    )


def _too_many_groups() -> LimitError:
    return LimitError(
        f"The protected conditions combine into more than {limits.GROUPS:,} groups, which is the "
        "limit. Give --protected fewer columns, or values in place of bare columns."
    )
