"""The protected groups: conditions, the values of bare columns, and their combinations."""

import itertools
import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from dprevent.columns.bins import asked_bins, find_bins
from dprevent.columns.matching import resolve
from dprevent.columns.profiler import ColumnProfiler, Value
from dprevent.columns.rows import counted_rows
from dprevent.engines.base import Engine, Relation, Row
from dprevent.errors import LimitError, OptionError, TableError, flag
from dprevent.model import limits
from dprevent.model.columns import Column, Match
from dprevent.model.conditions import parse_condition
from dprevent.model.settings import Settings
from dprevent.model.terms import LEAST_ROWS, Group, Reading, Roles
from dprevent.tables.source import Table
from dprevent.terms.decision import meets
from dprevent.text import fold, skeleton

_MOST_COMBINATIONS = 20_000


@dataclass(frozen=True)
class Protected:
    roles: Roles
    named: frozenset[Match]  # the conditions that the user gave by value
    readings: tuple[Reading, ...]


def resolve_protected(engine: Engine, table: Table, settings: Settings, roles: Roles) -> Protected:
    conditions = [
        parse_condition(text, table.names, flag("protected")) for text in settings.protected
    ]
    controls = [
        parse_condition(text, table.names, flag("reference")) for text in settings.reference
    ]
    decision = roles.decision.field.name if roles.adverse else None
    if any(condition.column == decision for condition in conditions + controls):
        raise OptionError(f"'{decision}' is the decision, so it cannot also make a group.")
    bare = {condition.column for condition in conditions if not condition.operator}
    asked = {n: cuts for n, cuts in asked_bins(settings, table.names).items() if n in bare}
    compared = {c.column for c in conditions + controls if c.compares} | set(asked)
    compared |= {name for name, column in roles.columns.items() if column.format}
    with engine.scope():
        fields = [table.field(condition.column, "") for condition in conditions + controls]
        profiler = ColumnProfiler(engine, table, settings, fields, roles=roles, compared=compared)
        values = profiler.common_values([condition.value for condition in conditions + controls])
        profiler.codes |= set(profiler.columns) - bare
        bins = find_bins(profiler, asked)

    reference = tuple(
        resolve(c, profiler.columns[c.column], values[c.column], "reference") for c in controls
    )
    named, matches = set(), []
    for condition in conditions:
        name = condition.column
        if condition.operator:
            match = resolve(condition, profiler.columns[name], values[name], "protected")
            named.add(match)
            matches.append(match)
            continue
        column = profiler.columns[name]
        own = bins[name].matches() if name in bins else []
        own += [
            value.match(name)
            for value in values[name]
            if not column.markers.hides(value.text, value.number)
            and not (name in bins and bins[name].takes(value))
        ]
        if not own:
            raise TableError(flag("protected") + f": column '{name}' has no values.")
        matches += [match for match in own if not _within(column, match, reference)]
    for name in profiler.columns:
        repeats = [value for value in values[name] if value.text == fold(name)]
        if (
            decision
            and repeats
            and fold(decision) in roles.decision.spellings
            and name not in roles.columns
        ):
            _refuse_second_header(engine, table, roles, profiler, repeats[0].match(name))
    _refuse_lookalikes(named, matches, values, profiler.columns)
    unique = sorted(set(matches), key=lambda match: (match.column.lower(), match.label))
    control_columns = tuple(sorted({match.column for match in (*unique, *reference)}))
    most = limits.PROTECTED_CONDITIONS - len(control_columns)
    if len(unique) > most:
        widest = Counter(match.column for match in unique).most_common(1)[0][0]
        raise LimitError(
            flag("protected") + f" gives more than {most} groups before they are "
            f"combined, which is the limit. Name the values of '{widest}' that matter, "
            "or cut it with " + flag("bins") + "."
        )
    return Protected(
        replace(
            roles.reading(profiler.columns),
            protected=tuple(unique),
            reference=reference,
            control_columns=control_columns,
        ),
        frozenset(named),
        tuple(
            Reading(
                name,
                "protected",
                cuts=bins[name].spelled if name in bins else (),
                missing=profiler.shapes[name].missing_n,
                markers=profiler.columns[name].shown_markers,
            )
            for name in profiler.columns
        ),
    )


def _refuse_lookalikes(
    named: set[Match],
    matches: Sequence[Match],
    values: Mapping[str, list[Value]],
    columns: Mapping[str, Column],
) -> None:
    for match in sorted(named, key=lambda match: match.label):
        own = [other for other in matches if other.column == match.column]
        for value in values[match.column] if match.text and not match.negated else ():
            if skeleton(value.shown) == skeleton(match.text or "") and not meets(
                columns[match.column], own, value
            ):
                raise TableError(
                    f"In column '{match.column}', '{value.shown}' is spelled almost like the group "
                    f"{match.label}, but would not count in it. Correct the table, or name it too with "
                    + flag("protected")
                    + " or "
                    + flag("exclude")
                    + "."
                )


def _within(column: Column, match: Match, reference: Sequence[Match]) -> bool:
    """Whether a value or bin of a bare column is the reference group, or part of it."""
    ends = [math.nextafter(x, -math.inf) if o == "<" else x for o, x in match.bounds if o != "!="]
    operators = {operator for operator, _ in match.bounds}
    if ends and "=" not in operators:
        ends += [end for side, end in ((">=", -math.inf), ("<", math.inf)) if side not in operators]
    return any(
        all(column.holds(control, match.text, end) for end in ends)
        if ends
        else column.holds(control, match.text, None)
        for control in reference
        if control.column == match.column
    )


def _refuse_second_header(
    engine: Engine, table: Table, roles: Roles, profiler: ColumnProfiler, match: Match
) -> None:
    """Joined files repeat their header, which would pass for one favourable decision."""
    name = roles.decision.field.name
    header = (match, Match(name, "", fold(name)))
    counts = count_by_group_bits(
        engine, table, replace(roles.reading(profiler.columns), protected=header)
    )
    if len(counts) > 1 and {count.group_bits for count in counts} == {0, 3}:
        raise TableError(
            f"The header of {table.label} is repeated among its rows. "
            f"Remove it there, add "
            + flag("exclude")
            + f" '{name}={name}', or leave out "
            + flag("names")
            + "."
        )


def count_by_group_bits(engine: Engine, table: Table, roles: Roles) -> list[Row]:
    """The combinations of protected conditions that occur, with their counts."""
    with engine.scope():
        rows = counted_rows(engine, table.rows, roles)
        counts = engine.fetch(
            "terms/groups.count_by_group_bits",
            rows=rows,
            weighting=roles.weighting,
            most=_MOST_COMBINATIONS,
        )
    if len(counts) == _MOST_COMBINATIONS:
        raise _too_many_groups()
    return counts


def make_groups(
    counts: Sequence[Row],
    roles: Roles,
    named: frozenset[Match],
    settings: Settings,
    masks: Sequence[int] = (),
) -> tuple[Group, ...]:
    """`masks` are those of groups to list even if they have no rows, as the named ones are."""
    matches = roles.protected
    sizes: Counter[int] = Counter({1 << i: 0 for i, m in enumerate(matches) if m in named})
    sizes.update(dict.fromkeys(masks, 0))
    for count in counts:
        held = [i for i in range(len(matches)) if count.group_bits >> i & 1]
        by_column = itertools.groupby(held, key=lambda i: matches[i].column)
        for choice in itertools.product(*([0, *(1 << i for i in own)] for _, own in by_column)):
            if any(choice) and count.n:
                sizes[sum(choice)] += count.n
            if len(sizes) > limits.GROUPS:
                raise _too_many_groups()
    total = round(sum(count.n for count in counts))
    if not sizes:
        raise OptionError(flag("protected") + " names no group besides the reference.")
    groups: list[Group] = []
    for mask in sorted(sizes, key=lambda mask: (mask.bit_count(), mask)):
        own = [match for i, match in enumerate(matches) if mask >> i & 1]
        rows = round(sizes[mask])
        least = support(settings, rows, total)
        groups.append(
            Group(
                id=len(groups),
                label=" & ".join(match.label for match in own),
                mask=mask,
                named=len(own) == 1 and own[0] in named,
                columns=tuple(match.column for match in own),
                barring=roles.barring([match.column for match in own]),
                rows=rows,
                support=least,
                floor=max(1, math.ceil(settings.p * min(least, rows)))
                if settings.explained_by
                else least,
            )
        )
    return tuple(groups)


def support(settings: Settings, group_rows: int, all_rows: int) -> int:
    if settings.min_support:
        return math.ceil(settings.min_support.of(all_rows))
    return max(LEAST_ROWS, -(-group_rows // 50))


def load_members(engine: Engine, counted: Relation, groups: Sequence[Group]) -> Relation:
    """Which of a relation's `group_bits` belong to which group."""
    listed = engine.load(
        {
            "group_id": "integer",
            "mask": "bigint",
            "barring": "bigint",
            "support": "bigint",
            "least_rows": "bigint",
        },
        [(group.id, group.mask, group.barring, group.support, group.floor) for group in groups],
    )
    return engine.table("terms/groups.members", counted=counted, groups=listed)


def _too_many_groups() -> LimitError:
    return LimitError(
        f"The protected conditions combine into more than {limits.GROUPS:,} groups, which is the "
        "limit. Give " + flag("protected") + " fewer columns, or values in place of bare columns."
    )
