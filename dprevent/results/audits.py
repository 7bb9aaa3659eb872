"""What `audit` returns."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from dprevent.model.settings import STANDARDS_WITH_IMPACT
from dprevent.model.terms import Reading
from dprevent.results.base import Record, WithFrames
from dprevent.results.causes import Adjusted, Cause, Through
from dprevent.results.impact import Impact, ImpactLine, Pooled, Stratum


@dataclass(frozen=True)
class Finding(Record):
    """A rule past alpha: in `context`, `group` gets the adverse decision too often."""

    kind: str
    group: str
    context: str
    proxy: str
    value: float | None  # the measure, or its lower bound; None where it is unbounded
    group_rows: int
    group_adverse: int
    context_rows: int
    context_adverse: int
    significant: bool
    low: float | None  # the 95% confidence interval of a direct finding's value
    high: float | None
    proxy_rows: int | None  # the rows of the context that have the proxy
    proxy_adverse: int | None
    control_rate: float | None
    affected: float  # adverse decisions beyond those at the rate that the group is compared with
    explained_by: str | None
    cause: str | None  # the one that it is given to
    covers: int  # the findings that it accounts for, itself included


@dataclass(frozen=True)
class GroupSummary(Impact):
    """With the figures of its line in the impact table."""

    group: str
    rows: int | None  # with a background, those that its share implies
    adverse: int | None
    adverse_rate: float | None
    selection_ratio: float | None
    value: float | None  # the measure over the whole table
    low: float | None
    high: float | None
    support: int
    direct: int
    indirect: int
    named: bool
    inconclusive: str | None  # why finding nothing would prove nothing
    unassessed: bool = field(compare=False)  # whether that holds without the impact table too
    pooled: Pooled | None = None
    through: tuple[Through, ...] = ()  # the columns that its gap runs through
    adjusted: Adjusted | None = None  # its gap after the controls
    harmed: int | None = None  # by any cause, each person once


@dataclass(frozen=True)
class Proxy(Record):
    """A column that stands in for a group."""

    group: str
    column: str
    strength: float  # Cramér's V
    item: str  # the value that says most
    share_of_group: float  # of the group, how many have that value
    share_of_item: float  # of those who have it, how many are in the group


@dataclass(frozen=True)
class Coverage(Record):
    """How well a background fits the table."""

    rows_covered: int
    unmatched: tuple[str, ...]
    unmatched_count: int


@dataclass(frozen=True)
class AuditResult(WithFrames):
    """`findings` holds the leading ones, and `to_frame("findings")` gives them all."""

    schema = "dprevent.audit/1"
    derived = ("verdict", "exit_code")

    source: str
    rows: int
    adverse: int
    direct: int
    indirect: int
    not_significant: int  # rules past alpha that are not counted, since chance could explain them
    explained: int
    groups: tuple[GroupSummary, ...]
    impact: tuple[ImpactLine, ...]  # also of the values that are not protected, and the unknowns
    by: tuple[Stratum, ...]
    proxies: tuple[Proxy, ...]
    background: Coverage | None
    findings: tuple[Finding, ...]  # the leading ones
    rows_covered: int  # the adverse decisions that they are about
    settings: Mapping[str, Any]
    columns: tuple[Reading, ...]
    notes: tuple[str, ...]
    causes: tuple[Cause, ...] = ()  # those that harm most people first
    harmed: int | None = None  # by any of them, each person once; None where none were looked for
    split_by: str | None = None  # the column, and any period, whose values `by` lists

    @property
    def impact_counts(self) -> bool:
        """Whether the impact table is part of the verdict."""
        return self.settings["standard"] in STANDARDS_WITH_IMPACT

    @property
    def verdict(self) -> str:
        tests: list[Impact] = [*self.groups]
        tests += [group.pooled for group in self.groups if group.pooled]
        tests += [line for stratum in self.by for line in stratum.groups]
        if self.causes or (self.impact_counts and any(test.fails_four_fifths for test in tests)):
            return "findings"
        return self._verdict([group for group in self.groups if group.inconclusive])

    @property
    def verdict_of_findings(self) -> str:
        """The verdict without the impact table and the causes."""
        return self._verdict([group for group in self.groups if group.unassessed])

    def _verdict(self, doubtful: list[GroupSummary]) -> str:
        if self.direct or self.indirect:
            return "findings"
        if len(doubtful) == len(self.groups) or any(group.named for group in doubtful):
            return "inconclusive"
        return "no findings"

    @property
    def exit_code(self) -> int:
        return {"no findings": 0, "findings": 1, "inconclusive": 3}[self.verdict]
