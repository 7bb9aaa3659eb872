"""The terms of an audit: columns, items, groups and thresholds, resolved once and frozen."""

import dataclasses
import operator
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, cast

from dprevent.model.measures import Formula, Rates
from dprevent.model.settings import Settings
from dprevent.model.text import show_number

WORD_BITS = 63
LEAST_ROWS = 20  # in a group that can be judged, and in a rule by default
DATE_FORMATS = ("date", "ymd", "dmy", "mdy")
REFERENCE_BIT = 1 << 62
_EXACT = "decimal(38, 0)"
_COMPARISONS = {
    "=": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}

Storage = Literal["text", "integer", "number", "single", "date", "boolean", "other"]


@dataclass(frozen=True)
class Field:
    """A column as the source stores it. In SQL it goes by position, as `c0`, `c1` and so on."""

    name: str
    position: int
    storage: Storage = "text"
    sql_type: str = "VARCHAR"
    stored_name: str = ""

    @property
    def title(self) -> str:
        """Its name in a table that we write."""
        return self.name if "#" in self.name else self.stored_name or self.name


@dataclass(frozen=True)
class Column:
    """How a field's cells are read as text and as numbers. A date is the number YYYYMMDD."""

    field: Field
    format: str | None  # a format of `number` in sql/discovery/reading.sql
    spellings: Mapping[str, tuple[str, ...]] = dataclasses.field(
        default_factory=dict
    )  # by folded text

    by_folding: bool = False  # whether to fold each cell, where spellings cannot be known

    @property
    def kind_of_number(self) -> str:
        return "date (YYYY-MM-DD)" if self.format in DATE_FORMATS else "number"

    def show(self, number: float) -> str:
        if self.format in DATE_FORMATS:
            digits = f"{int(number):08}"
            return f"{digits[:4]}-{digits[4:6]}-{digits[6:]}"
        return show_number(number)


@dataclass(frozen=True)
class Match:
    """The cells of one column that equal a text, or whose number is within bounds."""

    column: str
    label: str
    text: str | None = None
    bounds: tuple[tuple[str, float], ...] = ()
    negated: bool = False  # every other cell that is not empty

    def holds(self, text: str | None, number: float | None) -> bool:
        """The twin of `holds` in sql/discovery/reading.sql."""
        if self.bounds:
            found = number is not None and all(_COMPARISONS[o](number, x) for o, x in self.bounds)
        else:
            found = text == self.text
        return found != self.negated and (number is not None or bool(text))


@dataclass(frozen=True)
class Group:
    """A protected condition, or a combination. A row is in it if its `cell` has all of `mask`."""

    id: int
    label: str
    mask: int
    named: bool  # whether the user named it by value
    rows: int
    support: int
    floor: int  # the fewest rows in a context that must be counted: the support, or less
    columns: tuple[str, ...] = ()


def everyone(rows: int, support: int) -> Group:
    return Group(0, "", 0, False, rows, support, support)


@dataclass(frozen=True)
class Reading:
    """How a column was read, for the result."""

    column: str
    role: str  # decision, protected, context, outcome, identifier, constant, ignored, key, weight
    kind: str = ""  # category, code, number or date
    cuts: tuple[str, ...] = ()  # as --bins takes them
    gives_decision_away: bool = False
    missing: int = 0  # rows that are empty, or marked as missing


@dataclass(frozen=True)
class ItemColumn:
    """The items of one column, which hold consecutive bits of the one-hot table."""

    name: str
    items: tuple[Match, ...]
    first_bit: int
    free: bool = False  # whether it is exempt from the limit on a context's length

    @cached_property
    def words(self) -> dict[int, dict[int, Match]]:
        """For each word that the column touches, its items by their bit's value."""
        words: dict[int, dict[int, Match]] = {}
        for index, item in enumerate(self.items, self.first_bit):
            words.setdefault(index // WORD_BITS, {})[1 << index % WORD_BITS] = item
        return words

    @cached_property
    def masks(self) -> dict[int, int]:
        return {word: sum(bits) for word, bits in self.words.items()}


@dataclass(frozen=True)
class Layout:
    """The one-hot table: its columns, in the order of the sweep."""

    columns: tuple[ItemColumn, ...]
    max_length: int
    as_text = False

    @cached_property
    def words(self) -> range:
        return range(1 + max((word for c in self.columns for word in c.words), default=0))

    def masks(self, columns: tuple[ItemColumn, ...]) -> list[int]:
        return [sum(column.masks.get(word, 0) for column in columns) for word in self.words]

    @cached_property
    def length_masks(self) -> list[int]:
        return self.masks(tuple(column for column in self.columns if not column.free))

    @cached_property
    def all_masks(self) -> list[int]:
        return self.masks(self.columns)

    def items(self, words: Sequence[int]) -> list[Match]:
        """The items of a context."""
        return [
            item
            for column in self.by_name
            for word, items in column.words.items()
            for bit, item in items.items()
            if words[word] & bit
        ]

    def encode(self, holds: Callable[[Match], bool]) -> tuple[int, ...]:
        """The words with the bit of each item that `holds`."""
        return tuple(
            sum(
                bit
                for c in self.columns
                for bit, item in c.words.get(word, {}).items()
                if holds(item)
            )
            for word in self.words
        )

    @property
    def by_name(self) -> list[ItemColumn]:
        return sorted(self.columns, key=lambda column: (column.name.lower(), column.name))


@dataclass(frozen=True)
class Roles:
    """What decides whether a row is counted, how much, as which decision and in which groups."""

    columns: Mapping[str, Column]
    adverse: tuple[Match, ...]
    exclude: tuple[Match, ...] = ()
    needs_number: bool = False  # whether a decision must be a number to count
    protected: tuple[Match, ...] = ()  # the i-th sets bit i of a row's cell
    reference: tuple[Match, ...] = ()  # a row that meets one in each column has REFERENCE_BIT
    weight: str | None = None
    survey_scale: int = 0  # survey weights are counted in units of 1 / this

    @property
    def decision(self) -> Column:
        return self.columns[self.adverse[0].column]

    def reading(self, columns: Mapping[str, Column]) -> "Roles":
        """The same roles, able to read further columns and spellings."""
        merged = dict(self.columns)
        for name, column in columns.items():
            known = merged.get(name, column)
            spellings = {**column.spellings, **known.spellings}
            merged[name] = Column(known.field, known.format or column.format, spellings)
        return replace(self, columns=merged)

    @property
    def counts(self) -> tuple[str, ...]:
        """Rows and adverse rows; with survey weights also their weight, and the squares of it."""
        return ("n", "c", "wn", "wc", "ww") if self.survey_scale else ("n", "c")


@dataclass(frozen=True)
class Outside:
    """What is known from outside a table about who is protected. It names scratch tables."""

    profiles: str | None  # a background's one-hot table
    rules: str | None  # or rules that were given: group_id, the words w and x, k_ax, k_x, k_ab
    covered: int  # rows of the table that it says something about
    unmatched: tuple[str, ...]  # some of the values that only one side has
    unmatched_count: int


@dataclass(frozen=True)
class Terms:
    settings: Settings
    roles: Roles
    groups: tuple[Group, ...]
    layout: Layout
    readings: tuple[Reading, ...]
    rows: int
    adverse: int
    left_out: int = 0
    notes: tuple[str, ...] = ()
    outside: Outside | None = None

    @property
    def counted_groups(self) -> tuple[Group, ...]:
        """The groups that the table itself tells apart."""
        if not self.outside:
            return self.groups
        return (everyone(self.rows, min(group.support for group in self.groups)),)

    def with_role(self, role: str) -> list[str]:
        return [reading.column for reading in self.readings if reading.role == role]

    @cached_property
    def excess(self) -> Formula:
        """SQL for how far past alpha a rule is, exactly."""
        return self._excess(Rates.columns(_EXACT))

    @cached_property
    def excess_per_row(self) -> Formula:
        """SQL for how much of the excess is due to each adverse row that is the group's."""
        rates = Rates.columns(_EXACT)
        return self.excess - self._excess(
            rates.less(group=1, control=0 if self.settings.by_reference else -1)
        )

    @cached_property
    def fraction(self) -> tuple[Formula, Formula]:
        """SQL for the numerator and denominator of the measure."""
        return self.settings.measure.fraction(Rates.columns("double"))

    def _excess(self, rates: Rates) -> Formula:
        return cast(Formula, self.settings.measure.excess(rates, self.settings.alpha))
