"""What a report shows beyond the result itself. All of it is counts."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field


@dataclass(frozen=True)
class FindingTable:
    """Findings as numbers. A label is its text and its SQL predicate."""

    groups: Sequence[tuple[str, ...]]  # with a truth, each also has the predicate of its side
    items: Sequence[tuple[str, str]]  # by their bit in the one-hot table
    counted: str  # a predicate for the rows that count, or nothing if all do
    rows: Sequence[tuple[int, ...]]  # as sql/findings/report_findings.sql gives them


@dataclass(frozen=True)
class Evidence:
    table: FindingTable
    values: Sequence[Mapping[float | None, int]]  # the first findings by value: before, and after
    fingerprints: Mapping[str, str]
    seconds: Mapping[str, float]  # by stage
    changes: Sequence[tuple[int, str, int]] = field(default_factory=list)  # step, reason, cells
    cells: int = 0  # in the whole table
