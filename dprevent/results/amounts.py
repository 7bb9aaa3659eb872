"""What `audit` returns for an amount, such as pay or a price."""

from dataclasses import dataclass

from dprevent.model.terms import LEAST_ROWS
from dprevent.results.audits import AuditResult
from dprevent.results.base import Record
from dprevent.results.causes import Through
from dprevent.results.impact import FourFifths


@dataclass(frozen=True, kw_only=True)
class AmountGap(Record):
    """Some rows' amount less that of others. All are None where there is nobody to compare."""

    gap: float | None = None  # with `log`, in log points
    low: float | None = None  # the usual 95% interval of least squares
    high: float | None = None
    percent: float | None = None  # of what the rows would have without the gap
    p: float | None = None  # of the usual t-test, two-sided and not corrected
    robust_p: float | None = None  # the verdict's, which allows for unequal spread and long tails
    shortfall: float | None = None  # what it would take to close the gap for all of the rows


@dataclass(frozen=True, kw_only=True)
class PooledGap(AmountGap):
    """Over all strata, each with a level of its own."""

    outcome: FourFifths


@dataclass(frozen=True, kw_only=True)
class AmountLine(AmountGap):
    """A group against its control rows."""

    group: str
    rows: int
    mean: float | None
    control_rows: int
    control_mean: float | None
    geometric_mean: float | None = None  # with `log`
    control_geometric_mean: float | None = None
    standardized_gap: float | None = None  # in pooled standard deviations
    adjusted: AmountGap | None = None  # after the controls; `outcome` then goes by it
    level: float  # the highest `robust_p` that fails, after correction
    outcome: FourFifths | None = None


@dataclass(frozen=True, kw_only=True)
class AmountGroup(AmountLine):
    named: bool
    inconclusive: str | None  # why finding nothing would prove nothing
    through: tuple[Through, ...]  # the columns that its gap runs through
    pooled: PooledGap | None


@dataclass(frozen=True)
class AmountStratum(Record):
    """The table of means of one job, site or period."""

    derived = ("verdict",)

    value: str | None  # None for the rows whose value is unknown
    groups: tuple[AmountLine, ...]

    @property
    def label(self) -> str:
        return "(unknown)" if self.value is None else self.value

    @property
    def verdict(self) -> str:
        outcomes = {line.outcome for line in self.groups}
        if "fail" in outcomes:
            return "findings"
        is_judged = any(line.outcome and line.rows >= LEAST_ROWS for line in self.groups)
        return "no findings" if is_judged and "doubtful" not in outcomes else "inconclusive"


@dataclass(frozen=True, kw_only=True)
class AmountCause(AmountGap):
    """A group whose amounts are worse than those of its like, or a value that stands in for it."""

    kind: str  # direct or proxy
    group: str
    context: str
    proxy: str
    rows: int  # those that it falls on: the group within the context, or everyone with the proxy
    shortfall_in_group: float


@dataclass(frozen=True, kw_only=True)
class AmountResult(AuditResult):
    """With no decision there are no findings, and `groups` takes the place of the impact table."""

    adverse: None  # type: ignore[assignment]
    groups: tuple[AmountGroup, ...]  # type: ignore[assignment]
    by: tuple[AmountStratum, ...]  # type: ignore[assignment]
    causes: tuple[AmountCause, ...] = ()  # type: ignore[assignment]
    shortfall: float  # by all of the causes together

    @property
    def verdict(self) -> str:
        outcomes = [group.outcome for group in self.groups]
        outcomes += [group.pooled.outcome for group in self.groups if group.pooled]
        outcomes += [line.outcome for stratum in self.by for line in stratum.groups]
        if self.causes or "fail" in outcomes:
            return "findings"
        doubtful = [group for group in self.groups if group.inconclusive]
        if len(doubtful) == len(self.groups) or any(group.named for group in doubtful):
            return "inconclusive"
        return "no findings"

    @property
    def verdict_of_findings(self) -> str:
        return self.verdict
