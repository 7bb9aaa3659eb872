"""`--background-rules`: known rules, each with its group, proxy, context, beta1 and beta2."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from dprevent.discovery.background import UNMATCHED_SHOWN
from dprevent.discovery.groups import support
from dprevent.discovery.matching import find_value, resolve
from dprevent.discovery.survey import Survey, Value
from dprevent.engines.base import Engine, Row
from dprevent.errors import LimitError, OptionError, TableError
from dprevent.model import limits
from dprevent.model.conditions import Condition, parse_condition, readings
from dprevent.model.terms import Column, Group, ItemColumn, Layout, Match, Outside, Reading, Terms
from dprevent.model.text import fold, listed
from dprevent.tables.source import Table

COLUMNS = ("group", "proxy", "context", "beta1", "beta2")
_OPTION = "--background-rules"


@dataclass(frozen=True)
class _Rule:
    group: str
    context: tuple[Condition, ...]
    proxy: tuple[Condition, ...]
    betas: tuple[int, int, int]  # k_ax, k_x and k_ab of sql/discovery/rule.sql


def with_given_rules(engine: Engine, table: Table, terms: Terms, source: Table) -> Terms:
    """Complete terms that so far know only the decision."""
    rules = _read(engine, source, table, terms)
    conditions = [c for rule in rules for c in rule.context + rule.proxy]
    with engine.scope():
        survey = Survey(
            engine,
            table,
            terms.settings,
            [table.field(condition.column, _OPTION) for condition in conditions],
            roles=terms.roles,
            compared={condition.column for condition in conditions if condition.compares},
        )
        values = survey.common_values(sorted({condition.value for condition in conditions}))
    unmatched = {
        condition
        for condition in set(conditions)
        if not condition.compares
        and not find_value(
            condition.value, survey.columns[condition.column], values[condition.column]
        )
    }
    labels = sorted({rule.group for rule in rules})
    least = support(terms.settings, terms.rows, terms.rows)
    named = {_plain(text) for text in terms.settings.protected}
    groups = tuple(
        Group(
            n,
            label,
            0,
            _plain(label) in named,
            0,
            least,
            least,
            tuple(map(_column, label.split(" & "))),
        )
        for n, label in enumerate(labels)
    )
    known: dict[tuple[int, frozenset[Match], frozenset[Match]], tuple[int, int, int]] = {}
    for rule in rules:
        if unmatched.isdisjoint(rule.context + rule.proxy) and all(rule.betas):
            context, proxy = (
                _items(part, survey.columns, values) for part in (rule.context, rule.proxy)
            )
            if len(context | proxy) <= (terms.settings.max_context or math.inf):
                key = (labels.index(rule.group), context, context | proxy)
                if known.setdefault(key, rule.betas) != rule.betas:
                    raise TableError(
                        f"{_OPTION} has two sets of betas for {listed(m.label for m in key[2])}."
                    )

    layout = _lay_out([premise for *_, premise in known])
    bits = {
        i: (w, bit) for c in layout.columns for w, own in c.words.items() for bit, i in own.items()
    }

    def words(items: frozenset[Match]) -> list[int]:
        return [sum(bits[item][1] for item in items if bits[item][0] == w) for w in layout.words]

    names = [*(f"{p}{w}" for p in "wx" for w in layout.words), "k_ax", "k_x", "k_ab", "support"]
    loaded = engine.load(
        {"group_id": "integer"} | dict.fromkeys(names, "bigint"),
        [(group, *words(b), *words(x), *betas, least) for (group, b, x), betas in known.items()],
    )
    roles = terms.roles.reading(survey.columns)
    rows = engine.view("discovery/rows", source=table.rows, roles=roles)
    profiles = engine.view("discovery/profiles", rows=rows, roles=roles, layout=layout)
    covered = engine.one(
        "discovery/background_rule_covered", profiles=profiles, rules=loaded, layout=layout
    )
    shown = tuple(sorted(map(str, unmatched))[:UNMATCHED_SHOWN])
    return replace(
        terms,
        roles=roles,
        groups=groups,
        layout=layout,
        readings=tuple(
            Reading(r.column, "context") if r.column in survey.columns else r
            for r in terms.readings
        ),
        outside=Outside(None, loaded.name, covered.n, shown, len(unmatched)),
    )


def _plain(text: str) -> str:
    """A condition on a column that no table has, in a form that can be compared."""
    *_, condition = readings(text)
    return fold(condition.column) + condition.operator + fold(condition.value)


def _column(text: str) -> str:
    return list(readings(text))[-1].column.strip()


def _read(engine: Engine, source: Table, table: Table, terms: Terms) -> list[_Rule]:
    fields = {name: source.field(name, _OPTION) for name in COLUMNS}
    rows = engine.fetch(
        "discovery/background_rule_rows", table=source, fields=fields, most=limits.GIVEN_RULES + 1
    )
    if len(rows) > limits.GIVEN_RULES:
        raise LimitError(
            f"{_OPTION} has more than {limits.GIVEN_RULES:,} rules, which is the limit."
        )
    wanted = {_plain(text) for text in terms.settings.protected}
    taken = {reading.column for reading in terms.readings if reading.role != "ignored"}
    rules, spellings = [], dict[frozenset[str], str]()
    for row in rows:
        parts = [part.strip() for part in row.group.split(" & ")]
        if all({_plain(part), _plain(_column(part))} & wanted for part in parts):
            group = spellings.setdefault(
                frozenset(map(_plain, parts)), " & ".join(sorted(parts, key=fold))
            )
            context, proxy = (_conditions(text, table) for text in (row.context, row.proxy))
            own = {condition.column for condition in proxy}
            if not own or (own | taken).intersection(c.column for c in context) or own & taken:
                raise TableError(
                    f"{_OPTION}: rule {row.row_id} needs a proxy, in columns other than its "
                    "context's and the decision."
                )
            rules.append(_Rule(group, context, proxy, _betas(row)))
    if not rules:
        found = listed(dict.fromkeys(row.group for row in rows)) or "none"
        raise OptionError(
            f"{_OPTION} has no rule about a --protected group. Its groups are {found}."
        )
    return rules


def _conditions(text: str, table: Table) -> tuple[Condition, ...]:
    parts: list[str] = []
    for part in filter(str.strip, text.split(" & ")):
        if parts and not any(sign in part for sign in "=<>"):
            parts[-1] += f" & {part}"  # an ampersand within a value
        else:
            parts.append(part)
    return tuple(parse_condition(part, table.names, _OPTION) for part in parts)


def _betas(row: Row) -> tuple[int, int, int]:
    try:
        first, second = (
            round(Fraction(text.replace(",", ".")), 6) for text in (row.beta1, row.beta2)
        )
    except (ValueError, ZeroDivisionError):
        first = second = Fraction(-1)
    if not (0 <= first <= 1 and 0 <= second <= 1):
        raise TableError(f"{_OPTION}: the betas of rule {row.row_id} must be numbers from 0 to 1.")
    both = first.numerator * second.numerator
    return both, first.numerator * second.denominator, second.numerator * first.denominator


def _items(
    conditions: Sequence[Condition],
    columns: Mapping[str, Column],
    values: Mapping[str, list[Value]],
) -> frozenset[Match]:
    """One item for each column: several conditions on a column make a range."""
    by_column = defaultdict(list)
    for c in conditions:
        by_column[c.column].append(resolve(c, columns[c.column], values[c.column], _OPTION))
    items = set()
    for name, matches in by_column.items():
        label = " & ".join(match.label for match in matches)
        if len(matches) > 1 and not all(match.bounds for match in matches):
            raise TableError(f"{_OPTION}: '{label}' is not a range of numbers.")
        bounds = tuple(("!=" if m.negated else o, x) for m in matches for o, x in m.bounds)
        items.add(matches[0] if len(matches) == 1 else Match(name, label, bounds=bounds))
    return frozenset(items)


def _lay_out(premises: Sequence[frozenset[Match]]) -> Layout:
    """A column's values exclude one another. Ranges may overlap, so each stands as a column."""
    exclusive = defaultdict(list)
    for item in sorted(frozenset().union(*premises), key=lambda item: item.label):
        is_value = not item.negated and all(operator == "=" for operator, _ in item.bounds)
        exclusive[item.column if is_value else item.label].append(item)
    columns, bit = [], 0
    for name, items in exclusive.items():
        columns.append(ItemColumn(name, tuple(items), bit))
        bit += len(items)
    if bit > limits.ITEMS:
        raise LimitError(
            f"{_OPTION} names more than {limits.ITEMS:,} conditions, which is the limit."
        )
    return Layout(tuple(columns), max(map(len, premises), default=0))
