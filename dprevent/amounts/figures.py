"""From an estimate in scores to the figures that users read, and to what they come to."""

from dataclasses import dataclass

from dprevent.amounts.sides import is_testable
from dprevent.causes.effects import rounded, two_sided_p
from dprevent.causes.least_squares import Estimate
from dprevent.findings.impact import rule
from dprevent.model.amounts import Scale
from dprevent.results.amounts import AmountGap
from dprevent.results.impact import FourFifths


@dataclass(frozen=True)
class Yardstick:
    """`score` is always the mean of the rows that have the gap."""

    scale: Scale
    threshold: float

    def figures(self, estimate: Estimate, score: float, shortfall: float) -> AmountGap:
        scale, gap = self.scale, self.gap(estimate)
        percent = scale.percent(gap, scale.level(score) - gap)
        is_tested = is_testable(estimate)
        margin = abs(scale.unit) * estimate.margin if is_tested else 0
        return AmountGap(
            gap=figure(gap),
            low=figure(gap - margin) if is_tested else None,
            high=figure(gap + margin) if is_tested else None,
            percent=None if percent is None else figure(percent),
            p=two_sided_p(estimate.z) if is_tested else None,
            robust_p=two_sided_p(estimate.robust_z) if is_tested else None,
            shortfall=figure(shortfall),
        )

    def gap(self, estimate: Estimate) -> float:
        """In the amount's own unit, or in log points. What is left of rounding counts as none."""
        return self.scale.unit * estimate.value if abs(estimate.value) > 1e-9 else 0.0

    def is_past(self, estimate: Estimate, score: float) -> bool:
        gap = self.gap(estimate)
        return self.scale.is_past(gap, self.scale.level(score) - gap, self.threshold)

    def outcome(self, estimate: Estimate, score: float, level: float) -> FourFifths:
        p = two_sided_p(estimate.robust_z) if is_testable(estimate) else 1.0
        return rule.judge(is_under=self.is_past(estimate, score), p=p, level=level)


def figure(value: float) -> float:
    return rounded(value, 8) + 0.0
