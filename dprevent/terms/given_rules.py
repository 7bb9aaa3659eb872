"""The terms of an audit whose rules are given: their groups, items and constants."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

from dprevent.columns.matching import find_value, resolve
from dprevent.columns.profiler import ColumnProfiler, Value
from dprevent.columns.rows import counted_rows
from dprevent.engines.base import Engine
from dprevent.errors import LimitError, TableError, flag
from dprevent.model import limits
from dprevent.model.columns import Column, Match
from dprevent.model.conditions import Condition
from dprevent.model.layout import ItemColumn, Layout
from dprevent.model.terms import Background, Group, Reading, Terms
from dprevent.tables.source import Table
from dprevent.terms.background import UNMATCHED_SHOWN
from dprevent.terms.groups import support
from dprevent.terms.profiles import count_profiles
from dprevent.terms.rule_file import OPTION, column_of, comparable, read_rules
from dprevent.text import listed


def with_given_rules(engine: Engine, table: Table, terms: Terms, source: Table) -> Terms:
    """Complete terms that so far know only the decision."""
    rules = read_rules(engine, source, table, terms)
    conditions = [c for rule in rules for c in rule.context + rule.proxy]
    with engine.scope():
        profiler = ColumnProfiler(
            engine,
            table,
            terms.settings,
            [table.field(condition.column, flag(OPTION)) for condition in conditions],
            roles=terms.roles,
            compared={condition.column for condition in conditions if condition.compares},
        )
        values = profiler.common_values(sorted({condition.value for condition in conditions}))
    unmatched = {
        condition
        for condition in set(conditions)
        if not condition.compares
        and not find_value(
            condition.value, profiler.columns[condition.column], values[condition.column]
        )
    }
    labels = sorted({rule.group for rule in rules})
    least = support(terms.settings, terms.rows, terms.rows)
    named = {comparable(text) for text in terms.settings.protected}
    groups = tuple(
        Group(
            n,
            label,
            0,
            comparable(label) in named,
            0,
            least,
            least,
            tuple(map(column_of, label.split(" & "))),
        )
        for n, label in enumerate(labels)
    )
    known: dict[tuple[int, frozenset[Match], frozenset[Match]], tuple[int, int, int]] = {}
    for rule in rules:
        if unmatched.isdisjoint(rule.context + rule.proxy) and all(rule.betas):
            context, proxy = (
                _items(part, profiler.columns, values) for part in (rule.context, rule.proxy)
            )
            if len(context | proxy) <= (terms.settings.max_context or math.inf):
                key = (labels.index(rule.group), context, context | proxy)
                if known.setdefault(key, rule.betas) != rule.betas:
                    raise TableError(
                        flag(OPTION)
                        + f" has two sets of betas for {listed(m.label for m in key[2])}."
                    )

    layout = _lay_out([premise for *_, premise in known])
    bits = layout.bits

    def words(items: frozenset[Match]) -> list[int]:
        return [sum(bits[item][1] for item in items if bits[item][0] == w) for w in layout.words]

    names = [*layout.columns_named("context"), *layout.columns_named("premise")]
    names += ["group_in_premise", "premise_rows", "group_in_context", "support"]
    loaded = engine.load(
        {"group_id": "integer"} | dict.fromkeys(names, "bigint"),
        [(group, *words(b), *words(x), *betas, least) for (group, b, x), betas in known.items()],
    )
    roles = terms.roles.reading(profiler.columns)
    rows = counted_rows(engine, table.rows, roles)
    profiles = count_profiles(engine, rows, roles, layout, as_view=True)
    covered = engine.one(
        "terms/profiles.in_given_rules", profiles=profiles, rules=loaded, words=layout.words
    )
    shown = tuple(sorted(map(str, unmatched))[:UNMATCHED_SHOWN])
    return replace(
        terms,
        roles=roles,
        groups=groups,
        layout=layout,
        readings=tuple(
            Reading(r.column, "context") if r.column in profiler.columns else r
            for r in terms.readings
        ),
        background=Background(None, loaded.name, covered.n, shown, len(unmatched)),
    )


def _items(
    conditions: Sequence[Condition],
    columns: Mapping[str, Column],
    values: Mapping[str, list[Value]],
) -> frozenset[Match]:
    """One item for each column: several conditions on a column make a range."""
    by_column = defaultdict(list)
    for c in conditions:
        by_column[c.column].append(resolve(c, columns[c.column], values[c.column], OPTION))
    items = set()
    for name, matches in by_column.items():
        label = " & ".join(match.label for match in matches)
        if len(matches) > 1 and not all(match.bounds for match in matches):
            raise TableError(flag(OPTION) + f": '{label}' is not a range of numbers.")
        bounds = tuple(("!=" if m.negated else o, x) for m in matches for o, x in m.bounds)
        items.add(matches[0] if len(matches) == 1 else Match(name, label, bounds=bounds))
    return frozenset(items)


def _lay_out(premises: Sequence[frozenset[Match]]) -> Layout:
    """A column's values exclude one another. Ranges may overlap, so each stands as a column."""
    exclusive = defaultdict(list)
    for item in sorted(frozenset().union(*premises), key=lambda item: item.label):
        exclusive[item.column if item.is_value else item.label].append(item)
    columns, bit = [], 0
    for name, items in exclusive.items():
        columns.append(ItemColumn(name, tuple(items), bit))
        bit += len(items)
    if bit > limits.ITEMS:
        raise LimitError(
            flag(OPTION) + f" names more than {limits.ITEMS:,} conditions, which is the limit."
        )
    return Layout(tuple(columns), max(map(len, premises), default=0))
