"""What `audit` returns with a truth: the same parts, each of which says its error."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from dprevent.model.terms import ErrorKind
from dprevent.results.audits import AuditResult, Finding, GroupSummary
from dprevent.results.base import Record
from dprevent.results.causes import Cause
from dprevent.results.impact import ImpactLine


@dataclass(frozen=True, kw_only=True)
class ErrorFinding(Finding):
    error: str


@dataclass(frozen=True, kw_only=True)
class ErrorCause(Cause):
    error: str


@dataclass(frozen=True, kw_only=True)
class ErrorLine(ImpactLine):
    error: str
    error_rate: float | None
    compared_error_rate: float | None


@dataclass(frozen=True)
class RateRatio(Record):
    """One of a group's rates against that of its control rows."""

    rows: int  # of the group, that the rate is a share of
    rate: float | None
    control_rate: float | None
    ratio: float | None  # None too where the control rate is 0
    low: float | None  # its 95% interval
    high: float | None


@dataclass(frozen=True, kw_only=True)
class GroupOnSide(GroupSummary):
    """A group among the rows that can have one error."""

    error: ErrorKind


@dataclass(frozen=True, kw_only=True)
class GroupErrors(GroupOnSide):
    """Its counts are of both sides, and its tests are those of the error in which it fares worse."""

    false_positive_rate: float | None
    false_negative_rate: float | None
    precision: float | None
    ratios: Mapping[str, RateRatio]  # by the names of those three
    errors: tuple[GroupOnSide, ...]  # false positives, then false negatives


@dataclass(frozen=True, kw_only=True)
class ErrorsResult(AuditResult):
    groups: tuple[GroupErrors, ...]
    causes: tuple[ErrorCause, ...]
    findings: tuple[ErrorFinding, ...]
    impact: tuple[ErrorLine, ...]
    unknown_truth: int  # decisions that are left out for it
    # The audits of false positives and of false negatives, which this one joins:
    sides: tuple[AuditResult, AuditResult] = field(compare=False, repr=False)

    @property
    def verdict(self) -> str:
        if any(side.verdict == "findings" for side in self.sides):
            return "findings"
        return super().verdict
