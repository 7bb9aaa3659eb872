"""The terms of an audit: a vocabulary that is resolved once, and one table's counts on it."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from typing import Literal

from dprevent.model.amounts import Scale
from dprevent.model.columns import Column, Match
from dprevent.model.layout import Layout
from dprevent.model.settings import Settings
from dprevent.text import fold

LEAST_ROWS = 20  # in a group that can be judged, and in a rule by default

ErrorKind = Literal["false_positive", "false_negative"]
ERRORS: tuple[ErrorKind, ...] = ("false_positive", "false_negative")


@dataclass(frozen=True)
class Group:
    """A protected condition, or a combination. A row is in it if its `group_bits` have all of `mask`."""

    id: int
    label: str
    mask: int
    named: bool  # whether the user named it by value
    rows: int
    support: int
    floor: int  # the fewest rows in a context that must be counted: the support, or less
    columns: tuple[str, ...] = ()
    barring: int = 0  # a row outside the group is one of its control rows if it has none of these


def everyone(rows: int, support: int) -> Group:
    return Group(0, "", 0, False, rows, support, support)


@dataclass(frozen=True)
class Reading:
    """How a column was read, for the result."""

    column: str
    # decision, truth, protected, context, outcome, restatement, identifier, constant, ignored, key or weight:
    role: str
    kind: str = ""  # category, code, number or date
    cuts: tuple[str, ...] = ()  # as the option `bins` takes them
    gives_decision_away: bool = False
    missing: int = 0  # rows that are empty, or marked as missing
    markers: tuple[str, ...] = ()  # the values that stand for "unknown"


@dataclass(frozen=True)
class Roles:
    """What decides whether a row is counted, how much, as which decision and in which groups."""

    columns: Mapping[str, Column]
    adverse: tuple[Match, ...]
    exclude: tuple[Match, ...] = ()
    needs_number: bool = False  # whether a decision must be a number to count
    protected: tuple[Match, ...] = ()  # the i-th sets bit i of a row's group_bits
    reference: tuple[Match, ...] = ()
    control_columns: tuple[str, ...] = ()  # the protected columns, and those of the references
    weight: str | None = None
    survey_scale: int = 0  # survey weights are counted in units of 1 / this
    truth: tuple[Match, ...] = ()  # who merited the adverse decision; a row counts if that is known
    truth_needs_number: bool = False
    merited: bool | None = None  # the one side of the truth that counts, if not both
    scale: Scale | None = None  # of an amount. `adverse` is then the worse side of its mean

    @property
    def decision(self) -> Column:
        return self.columns[self.adverse[0].column]

    @property
    def decided(self) -> list[Match]:
        """Where the decision is compared, a row counts if it is adverse, or any number or band."""
        return _number_or_named(self.adverse)

    @property
    def truth_known(self) -> list[Match]:
        """A row's truth is known if it meets one of these."""
        if self.truth_needs_number:
            return _number_or_named(self.truth)
        return [Match(self.truth[0].column, "", negated=True)]

    @property
    def errs_by_adverse(self) -> bool:
        """Whether every adverse decision that counts is an error, so that ratios go by those."""
        return self.merited is False

    @property
    def protected_bits(self) -> int:
        return (1 << len(self.protected)) - 1

    @property
    def barring_bits(self) -> dict[str, int]:
        """For each control column, the bit of the rows that it bars from being control rows.

        Those are the rows whose value is unknown, or is not the column's reference if it has one.
        """
        return {name: 1 << 62 - n for n, name in enumerate(self.control_columns)}

    def references_in(self, column: str) -> list[Match]:
        return [match for match in self.reference if match.column == column]

    def barring(self, columns: Collection[str]) -> int:
        """The bits that bar rows for a group on these columns.

        A reference in a column that is not protected holds for every group.
        """
        protected = {match.column for match in self.protected}
        return sum(
            bit
            for name, bit in self.barring_bits.items()
            if name in columns or name not in protected
        )

    def reading(self, columns: Mapping[str, Column]) -> "Roles":
        """The same roles, able to read further columns and spellings."""
        merged = dict(self.columns)
        for name, column in columns.items():
            merged[name] = merged.get(name, column).joined(column)
        return replace(self, columns=merged)

    @property
    def weighting(self) -> Literal["none", "frequency", "survey"]:
        if self.survey_scale:
            return "survey"
        return "frequency" if self.weight else "none"

    @property
    def counts(self) -> tuple[str, ...]:
        """Rows and adverse rows; with survey weights also their weight, and the squares of it."""
        return ("n", "c", "wn", "wc", "ww") if self.survey_scale else ("n", "c")


def _number_or_named(matches: tuple[Match, ...]) -> list[Match]:
    any_number = Match(matches[0].column, "", bounds=(("!=", 1e301),))
    return [any_number, *(match for match in matches if match.is_value)]


@dataclass(frozen=True)
class Background:
    """What is known from outside a table about who is protected. It names scratch tables."""

    profiles: str | None  # a background's one-hot table
    rules: str | None  # or rules that were given: group_id, the context, the premise and the betas
    covered: int  # rows of the table that it says something about
    unmatched: tuple[str, ...]  # some of the values that only one side has
    unmatched_count: int
    rows: str | None = None  # a background's own, as `roles` reads them
    roles: Roles | None = None


@dataclass(frozen=True)
class Vocabulary:
    """What is asked, and how the columns are read. It can judge more than one table."""

    settings: Settings
    roles: Roles
    named: frozenset[Match]  # the protected conditions that the user gave by value
    layout: Layout
    readings: tuple[Reading, ...]  # of the table that it was resolved on
    background: Background | None = None

    @property
    def controls(self) -> list[str]:
        """The context columns that the user called legitimate."""
        return self._contexts_among(self.settings.explained_by)

    @property
    def illegitimate(self) -> list[str]:
        """And those that the user called proxies."""
        return self._contexts_among(self.settings.proxy)

    def _contexts_among(self, names: Collection[str]) -> list[str]:
        return [name for name in self.with_role("context") if fold(name) in map(fold, names)]

    def with_role(self, role: str) -> list[str]:
        return [reading.column for reading in self.readings if reading.role == role]


@dataclass(frozen=True, kw_only=True)
class Terms(Vocabulary):
    """A vocabulary, with one table's counts on it."""

    rows: int
    adverse: int
    left_out: int  # records that hold no decision, or are excluded
    groups: tuple[Group, ...]  # each with its rows and support in this table
    notes: tuple[str, ...] = ()

    @property
    def counted_groups(self) -> tuple[Group, ...]:
        """The groups that the table itself tells apart."""
        if not self.settings.outside:
            return self.groups
        return (everyone(self.rows, min(group.support for group in self.groups)),)
