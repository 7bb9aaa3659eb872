"""The impact table of groups that are known only by probability."""

from dataclasses import dataclass
from typing import Literal

from dprevent.results.audits import AuditResult, GroupSummary
from dprevent.results.base import Record
from dprevent.results.impact import FourFifths, ImpactLine, Stratum

# "split": one estimate fails and the other does not. "unclear": neither fails, but one may.
Standing = Literal["fail", "split", "unclear", "pass"]


@dataclass(frozen=True, kw_only=True)
class Estimate(Record):
    """One method's figures for a group. Intervals are 95%, and None where they have no bounds."""

    selection_rate: float  # the regression's may lie outside 0 to 1
    rate_low: float | None
    rate_high: float | None
    compared_rate: float
    gap: float  # the group's selection rate less the other's
    low: float | None
    high: float | None
    impact_ratio: float | None
    ratio_low: float | None
    ratio_high: float | None
    adverse_ratio: float | None  # the group's adverse rate over the other's
    z: float
    p: float | None
    shortfall: float
    four_fifths: FourFifths
    result: FourFifths  # by all that the verdict goes by

    @property
    def is_impossible(self) -> bool:
        """Whether a rate lies outside 0 to 1, by more than the rounding of floats."""
        return any(abs(rate - 0.5) > 0.500001 for rate in (self.selection_rate, self.compared_rate))


@dataclass(frozen=True, kw_only=True)
class EstimatedLine(ImpactLine):
    """Its counts and ratio are by weighting. It fails four-fifths only if both estimates do."""

    weighted: Estimate | None = None  # None if either side has nobody
    regression: Estimate | None = None  # None too if the probabilities do not vary
    standing: Standing | None = None  # None if the line is no part of the verdict
    doubt: str | None = None  # why it neither fails nor passes

    @property
    def estimates(self) -> dict[str, Estimate | None]:
        return {"weighting": self.weighted, "regression": self.regression}


@dataclass(frozen=True, kw_only=True)
class EstimatedGroup(GroupSummary):
    weighted: Estimate | None
    regression: Estimate | None
    standing: Standing | None


@dataclass(frozen=True)
class EstimatedStratum(Stratum):
    groups: tuple[EstimatedLine, ...]

    @property
    def verdict(self) -> str:
        standings = {line.standing for line in self.groups if not line.small}
        standings |= {line.standing for line in self.groups} & {"fail", "split"}
        if "fail" in standings:
            return "findings"
        return "no findings" if standings - {None} == {"pass"} else "inconclusive"


@dataclass(frozen=True, kw_only=True)
class EstimatedAudit(AuditResult):
    """An audit by probabilities. It has no findings or causes, since none are looked for."""

    impact: tuple[EstimatedLine, ...]
    by: tuple[EstimatedStratum, ...]
    left_out: int  # decisions whose probabilities are empty
    adjusted: tuple[EstimatedLine, ...]  # among rows that are alike in the controls
    pooled: tuple[EstimatedLine, ...]  # among rows of the same stratum

    @property
    def judged(self) -> list[tuple[str | None, EstimatedLine]]:
        """Every line that the verdict goes by, with the label of its stratum if it has one."""
        lines: list[tuple[str | None, EstimatedLine]] = [
            (None, line) for line in (*self.impact, *self.adjusted, *self.pooled)
        ]
        lines += [(stratum.label, line) for stratum in self.by for line in stratum.groups]
        return [(where, line) for where, line in lines if line.standing]

    @property
    def verdict(self) -> str:
        standings = {line.standing for _, line in self.judged}
        if "fail" in standings:
            return "findings"
        if "split" in standings or "pass" not in standings:
            return "inconclusive"
        return self._verdict([group for group in self.groups if group.inconclusive])
