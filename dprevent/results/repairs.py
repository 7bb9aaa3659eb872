"""What `clean`, `compare` and `undo` return."""

import dataclasses
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

from dprevent.model.terms import LEAST_ROWS
from dprevent.results.audits import AuditResult
from dprevent.results.base import Record, Result, WithFrames


@dataclass(frozen=True)
class ColumnQuality(Record):
    """What a repair did about the groups of one protected column."""

    column: str
    found: int
    removed: int
    changed: int | None  # rows


@dataclass(frozen=True)
class Created(Record):
    """New findings against one group, which need not be a protected one."""

    group: str
    findings: int


@dataclass(frozen=True)
class Quality(Record):
    """Shares from 0 to 1, or None where there was nothing to take a share of."""

    ddpd: float | None
    ddpp: float | None
    idpd: float | None
    idpp: float | None
    misses_cost: float | None
    ghost_cost: float | None
    data_loss: float
    created: int  # findings that were not there before, against anyone, named or not
    rule_length: int  # the most context conditions in a frequent rule that was counted
    by_column: tuple[ColumnQuality, ...]
    created_against: tuple[Created, ...]  # the groups with most of them first


@dataclass(frozen=True)
class CauseOutcome(Record):
    """The adverse rates of a cause's rows and of those that they are compared with."""

    cause: str
    rate_before: float | None  # all four are None for a proxy of many rare values
    rate_after: float | None
    control_rate_before: float | None
    control_rate_after: float | None
    remains: bool  # whether an audit afterwards still reports it


@dataclass(frozen=True)
class ValueChange(Record):
    column: str
    old: str
    new: str
    cells: int


@dataclass(frozen=True)
class Choice(Record):
    """Why a table cannot meet both standards."""

    groups: tuple[str, ...]  # they fail the four-fifths rule
    others: tuple[str, ...]  # they are protected too, and would be wronged by more grants to those
    columns: tuple[str, ...]  # the rest of the gap runs through these


@dataclass(frozen=True)
class CompareResult(WithFrames):
    schema: ClassVar[str] = "dprevent.compare/1"

    changed: int  # rows
    lower_bound: int | None
    before: AuditResult
    after: AuditResult
    quality: Quality
    notes: tuple[str, ...]
    causes: tuple[CauseOutcome, ...]  # those of the audit before

    @property
    def exit_code(self) -> int:
        if self.after.verdict == "findings":
            return 1
        in_doubt = self.after.impact_counts and any(
            group.named and group.four_fifths == "doubtful" for group in self.after.groups
        )
        unassessed = self.before.verdict_of_findings == "inconclusive"
        return 3 if in_doubt or unassessed or self.vanished else 0

    @property
    def vanished(self) -> list[str]:
        """The groups that could be judged before, but have too few rows afterwards."""
        pairs = zip(self.before.groups, self.after.groups, strict=True)
        return [old.group for old, new in pairs if (old.rows or 0) >= LEAST_ROWS > (new.rows or 0)]


def verdict_after(method: str, after: AuditResult) -> str:
    """The other methods only remove findings, and so are judged by findings alone."""
    return after.verdict if method == "restore" else after.verdict_of_findings


@dataclass(frozen=True)
class CleanResult(CompareResult):
    schema: ClassVar[str] = "dprevent.clean/1"

    method: str
    unfinished: str | None  # why the method stopped with findings left
    values: tuple[ValueChange, ...]  # the commonest changes
    granted: Mapping[str, int]  # by `restore`: for causes, four_fifths and findings
    choice: Choice | None
    table_written: bool
    written: tuple[str, ...]  # the files, or the table
    refused: str | None  # why the repair was not written
    table: Any = dataclasses.field(default=None, compare=False, repr=False)  # for a data frame

    @property
    def exit_code(self) -> int:
        if self.refused or verdict_after(self.method, self.after) == "findings":
            return 1
        if self.method == "restore":
            return super().exit_code
        return 3 if self.before.verdict_of_findings == "inconclusive" or self.vanished else 0


@dataclass(frozen=True)
class UndoResult(Result):
    schema = "dprevent.undo/1"

    target: str
    restored: int  # cells
    table: Any = dataclasses.field(default=None, compare=False, repr=False)  # for a data frame
