"""Who may be compared with whom.

A split sorts one protected column's rows into categories: its values, or else a range and the
rest. A family is one split, or several of different columns, whose categories are then
combinations. Each group belongs to one family, and is compared within it.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from dprevent.columns.bins import parse_bins
from dprevent.findings.impact.values import show_value
from dprevent.model.columns import Column, Match
from dprevent.model.terms import Roles, Terms

UNLISTED = ""  # the key of a value that is known, but gets no line of its own


class Kind(NamedTuple):
    """All that the impact table knows of a row."""

    group_bits: int
    values: tuple[str | None, ...]  # for each protected column, its key; None if it is unknown


class Category(NamedTuple):
    label: str
    is_protected: bool = False
    is_reference: bool = False
    may_be_highest: bool = False  # whether others may be compared with it, if it is large enough


@dataclass(frozen=True, eq=False)
class Split:
    column: Column
    place: int  # among the protected columns
    conditions: Mapping[int, Match]  # by their bit of group_bits; no row meets two
    by_value: bool  # if not, it has one condition
    is_binned: bool
    reference: str  # its label; empty if the column has none
    barring_bit: int

    @property
    def name(self) -> str:
        return self.column.field.name

    @property
    def lists_values(self) -> bool:
        """Whether the values that are not protected must be told apart."""
        return self.by_value and not self.is_binned

    @property
    def rest(self) -> str:
        """The label of the known rows that are in no other category."""
        if self.by_value or self.reference:
            return f"{self.name}: other values"
        (match,) = self.conditions.values()
        return match.label.replace("!=", "=", 1) if match.negated else f"not ({match.label})"

    def protected(self, bit: int) -> Category:
        label = self.conditions[bit].label
        return Category(label, is_protected=True, may_be_highest=not self.reference)

    def category(self, kind: Kind) -> Category | None:
        """None for a row whose value is unknown."""
        for bit in self.conditions:
            if kind.group_bits & bit:
                return self.protected(bit)
        key = kind.values[self.place]
        if key is None:
            return None
        if self.reference and not kind.group_bits & self.barring_bit:
            return Category(self.reference, is_reference=True, may_be_highest=True)
        if self.lists_values and key != UNLISTED:
            label = f"{self.name}={show_value(key, self.column)}"
            return Category(label, may_be_highest=not self.reference)
        return Category(self.rest, may_be_highest=not (self.by_value or self.reference))


def combined(parts: Sequence[Category]) -> Category:
    return Category(
        " & ".join(part.label for part in parts),
        all(part.is_protected for part in parts),
        all(part.is_reference for part in parts),
        all(part.may_be_highest for part in parts),
    )


@dataclass(frozen=True, eq=False)
class Family:
    splits: tuple[Split, ...]
    barring: int  # as in `Group`
    goes_by_highest: bool  # if not, each group is compared with its control rows
    control: str  # what those are called
    by_adverse: bool = False  # as in `impact_ratio`

    @classmethod
    def of(cls, splits: Sequence[Split], roles: Roles) -> "Family":
        protected = {match.column for match in roles.protected}
        for_all = [name for name in roles.control_columns if name not in protected]
        references = [split.reference for split in splits if split.reference]
        is_range = len(splits) == 1 and not splits[0].by_value
        is_given = bool(for_all) or len(references) == len(splits)
        control = "the others"
        if is_given:
            control = " & ".join([*references, *(_reference(roles, name) for name in for_all)])
        elif is_range:
            control = splits[0].rest
        barring = roles.barring([split.name for split in splits])
        by_highest = not (is_given or is_range or roles.truth)
        return cls(tuple(splits), barring, by_highest, control, roles.errs_by_adverse)

    @property
    def is_combination(self) -> bool:
        return len(self.splits) > 1


def splits_of(terms: Terms) -> list[Split]:
    """In the order of the protected conditions."""
    roles = terms.roles
    cuts = {reading.column: ",".join(reading.cuts) for reading in terms.readings}
    splits = []
    for place, name in enumerate(dict.fromkeys(match.column for match in roles.protected)):
        column = roles.columns[name]
        own = {1 << n: match for n, match in enumerate(roles.protected) if match.column == name}
        bins = parse_bins(column, cuts[name]).matches() if cuts[name] else []
        values = {
            bit: match
            for bit, match in own.items()
            if match not in terms.named
            or match in bins
            or (match.is_value and not (bins and match.bounds))  # a number would lie in a bin
        }
        shared = (bool(bins), _reference(roles, name), roles.barring_bits[name])
        if values:
            splits.append(Split(column, place, values, True, *shared))
        splits += [
            Split(column, place, {bit: match}, False, *shared)
            for bit, match in own.items()
            if bit not in values
        ]
    return splits


def _reference(roles: Roles, name: str) -> str:
    return " or ".join(match.label for match in roles.references_in(name))
