"""The audit as one SQL query, for a dbt test or a DBA."""

import itertools
from dataclasses import dataclass, replace

from dprevent.columns.bins import parse_bins
from dprevent.columns.rows import counted_rows_sql
from dprevent.engines.templates import render
from dprevent.errors import OptionError
from dprevent.model.columns import Column, Match
from dprevent.model.conditions import parse_condition
from dprevent.model.terms import Terms
from dprevent.tables.source import Table


@dataclass(frozen=True)
class TextLayout:
    """Stands in for a Layout, with one word of text for each column."""

    names: list[str]
    sweep_order: list[int]
    max_length: int
    as_text = True

    @property
    def words(self) -> range:
        return range(max(len(self.names), 1))


@dataclass(frozen=True)
class _Slot:
    column: str
    match: Match | None  # or else each value of the column


def standalone_query(table: Table, terms: Terms, name: str) -> str:
    """In DuckDB's dialect. Thresholds and bins are fixed; values and groups are found as it runs."""
    settings, roles = terms.settings, terms.roles
    if terms.background or settings.explained_by:
        raise OptionError("--sql cannot export an audit with a background or --explained-by.")
    constant = {n: Column(table.field(n, ""), None) for n in terms.with_role("constant")}
    columns = {n: _through_text(column) for n, column in (constant | dict(roles.columns)).items()}
    names = sorted([*terms.with_role("context"), *constant], key=lambda name: (name.lower(), name))
    swept = [column.name for column in terms.layout.columns]
    order = sorted(
        range(len(names)), key=lambda n: swept.index(names[n]) if names[n] in swept else -1
    )
    cuts = {reading.column: ",".join(reading.cuts) for reading in terms.readings}
    bins = {
        n: parse_bins(column, cuts[n]).matches() if cuts[n] else [] for n, column in columns.items()
    }

    conditions = [parse_condition(text, table.names, "--protected") for text in settings.protected]
    bare = {condition.column for condition in conditions if not condition.operator}
    named = [
        match for match in roles.protected if match.column not in bare or match in _named(terms)
    ]
    slots = [_Slot(column, None) for column in bare]
    slots += [_Slot(m.column, m) for m in named if m.column not in bare or not m.is_value]
    slots.sort(key=lambda slot: slot.column.lower())
    by_column = itertools.groupby(range(len(slots)), key=lambda n: slots[n].column)
    choices = itertools.product(*([None, *own] for _, own in by_column))
    combinations = [
        (picked, roles.barring([slots[n].column for n in picked]))
        for choice in choices
        if (picked := [n for n in choice if n is not None])
    ]

    layout = TextLayout(names, order, terms.layout.max_length)
    return render(
        "findings/standalone",
        table=name,
        fields=table.fields,
        terms=replace(terms, roles=replace(roles, columns=columns, protected=()), layout=layout),  # type: ignore[arg-type]
        decisions=counted_rows_sql("source", replace(roles, columns=columns, protected=())),
        slots=slots,
        combinations=combinations,
        bins=bins,
        required=_required(terms),
    )


def _through_text(column: Column) -> Column:
    """Read every cell as text, so that the query holds however the table comes to be typed."""
    typed: dict[str | None, str] = {"native": "plain", "date": "ymd"}
    field = replace(column.field, storage="other")
    return replace(
        column, field=field, format=typed.get(column.format, column.format), by_folding=True
    )


def _required(terms: Terms) -> list[Match]:
    """The named groups and references. For `sex!=M`, the value M must be there too."""
    given = [*_named(terms), *terms.roles.reference]
    return given + [
        replace(match, negated=False, label=match.label.replace("!=", "="))
        for match in given
        if match.negated
    ]


def _named(terms: Terms) -> list[Match]:
    return [
        terms.roles.protected[group.mask.bit_length() - 1] for group in terms.groups if group.named
    ]
