"""What `anonymize` and `risk` return. Each attribute is also a key of the JSON output."""

import dataclasses
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

from dprevent.results.base import Record, Result


@dataclass(frozen=True)
class Diversity(Record):
    """One sensitive column, in the class where each figure is worst."""

    column: str
    ordered: bool
    distinct: float
    entropy: float
    recursive: float
    frequency: float  # no value holds more than 1 / this of a class
    t: float


@dataclass(frozen=True)
class Exposure(Record):
    """How well a table hides its people. A class is the rows that look alike."""

    rows: int
    k: int
    l: float | None  # noqa: E741
    t: float | None
    diversity: str  # the kind of l
    classes: int
    unique_rows: int
    highest_risk: float  # the chance of picking the right row, for the most exposed person
    average_risk: float
    class_sizes: Mapping[str, int]  # the rows in classes of each size
    sensitive: tuple[Diversity, ...]


@dataclass(frozen=True)
class Contribution(Record):
    """The risk that would be left without one quasi-identifier."""

    column: str
    unique_rows_without: int
    average_risk_without: float


@dataclass(frozen=True)
class RiskResult(Exposure, Result):
    schema: ClassVar[str] = "dprevent.risk/1"

    source: str
    columns: tuple[Contribution, ...]  # those that contribute most come first
    information_loss: None  # unknown without the original
    suppressed: int  # rows with `*` in every quasi-identifier
    asked: str
    missed: tuple[str, ...]
    notes: tuple[str, ...]

    @property
    def exit_code(self) -> int:
        return int(bool(self.missed))


@dataclass(frozen=True)
class ColumnLoss(Record):
    column: str
    kind: str  # number, date, category or hierarchy
    loss: float


@dataclass(frozen=True)
class AnonymizeResult(Exposure, Result):
    schema: ClassVar[str] = "dprevent.anonymize/1"

    source: str
    method: str
    asked: str
    information_loss: float
    suppressed: int
    columns: tuple[ColumnLoss, ...]
    column_groups: tuple[tuple[str, ...], ...]  # each is shuffled on its own within a bucket
    bucket_loss: float | None  # the loss if each bucket were generalized: how alike its rows are
    left_out: tuple[str, ...]
    unique_rows_before: int
    average_risk_before: float
    written: tuple[str, ...]
    notes: tuple[str, ...]
    table: Any = dataclasses.field(default=None, compare=False, repr=False)  # for a data frame
