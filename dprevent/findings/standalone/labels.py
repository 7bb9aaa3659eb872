"""How the exported audit reads a row: as labels, since it must find values that appear later."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from dprevent.columns.bins import parse_bins
from dprevent.columns.expressions import any_holds, filled, fold, holds, row_number, row_text
from dprevent.engines.templates import literal
from dprevent.errors import flag
from dprevent.model.columns import Column, Match
from dprevent.model.conditions import parse_condition
from dprevent.model.terms import Roles, Terms
from dprevent.tables.source import Table


@dataclass(frozen=True)
class Labelled:
    """SQL for one item or protected condition of a row."""

    column: str
    key: str  # what makes two cells one value; null where there is none
    label: str  # how this cell would be shown


@dataclass(frozen=True)
class Labelling:
    roles: Roles  # which read every cell through its text
    contexts: list[Labelled]
    slots: list[Labelled]  # the protected conditions, and the bare protected columns
    bare: list[str]  # the protected columns of which every value is a group
    required: list[tuple[str, str]]  # what some row must meet, and what to say if none does

    @classmethod
    def of(cls, table: Table, terms: Terms) -> "Labelling":
        """A column that is constant today may not stay so, and is a context too."""
        roles = terms.roles
        constant = {n: Column(table.field(n, ""), None) for n in terms.with_role("constant")}
        columns = {n: _through_text(c) for n, c in (constant | dict(roles.columns)).items()}
        cuts = {reading.column: ",".join(reading.cuts) for reading in terms.readings}
        conditions = [
            parse_condition(t, table.names, flag("protected")) for t in terms.settings.protected
        ]
        bare = sorted({condition.column for condition in conditions if not condition.operator})
        named = [roles.protected[g.mask.bit_length() - 1] for g in terms.groups if g.named]

        slots = []
        for name in bare:
            value = any_value(name, columns, cuts[name])
            is_reference = f"coalesce({any_holds(roles.references_in(name), columns)}, false)"
            key = f"case when {filled(columns[name])} and not {is_reference} then {value.key} end"
            slots.append(replace(value, key=key))
        for match in roles.protected:
            if match.column not in bare or (match in named and not match.is_value):
                label = literal(match.label)
                key = f"case when {holds(match, columns)} then {label} end"
                slots.append(Labelled(match.column, key, label))
        names = sorted([*terms.with_role("context"), *constant], key=lambda n: (n.lower(), n))
        return cls(
            replace(roles, columns=columns, protected=()),
            [any_value(name, columns, cuts[name]) for name in names],
            sorted(slots, key=lambda slot: slot.column.lower()),
            bare,
            [
                *(
                    (holds(m, columns), f"dprevent: no row has {m.label}")
                    for m in _with_values([*named, *roles.reference])
                ),
                *((filled(columns[name]), f"dprevent: no values are in {name}") for name in bare),
            ],
        )


def _through_text(column: Column) -> Column:
    """Read every cell as text, so that the query holds however the table comes to be typed."""
    typed: dict[str | None, str] = {"native": "plain", "date": "ymd"}
    field = replace(column.field, storage="other")
    return replace(
        column, field=field, format=typed.get(column.format, column.format), by_folding=True
    )


def any_value(name: str, columns: Mapping[str, Column], cuts: str) -> Labelled:
    """A row's bin in a column, or else whatever value it has."""
    column = columns[name]
    key, shown = f"nullif({fold(row_text(column))}, '')", f"trim({row_text(column)})"
    if column.format:
        shown = f"regexp_replace({shown}, '[.]0+$', '', 'g')"
    label = f"{literal(name + '=')} || {shown}"
    if cuts:
        bins = parse_bins(column, cuts).matches()
        whens = " ".join(f"when {holds(one, columns)} then {literal(one.label)}" for one in bins)
        return Labelled(name, f"case {whens} else {key} end", f"case {whens} else {label} end")
    if column.format:
        key = f"coalesce(cast({row_number(column)} as varchar), {key})"
    return Labelled(name, key, label)


def _with_values(conditions: list[Match]) -> list[Match]:
    """For `sex!=M`, the value M must be there too."""
    return conditions + [
        replace(match, negated=False, label=match.label.replace("!=", "="))
        for match in conditions
        if match.negated
    ]
