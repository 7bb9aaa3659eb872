"""The counts of some rows, and the figures that compare two such counts."""

import math
from dataclasses import dataclass
from fractions import Fraction


@dataclass(frozen=True, slots=True)
class Tally:
    """Without survey weights each row weighs 1, and the effective counts are the plain ones."""

    rows: int = 0
    adverse: int = 0
    weight: int = 0
    adverse_weight: int = 0
    squared_weight: float = 0

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(
            self.rows + other.rows,
            self.adverse + other.adverse,
            self.weight + other.weight,
            self.adverse_weight + other.adverse_weight,
            self.squared_weight + other.squared_weight,
        )

    def __sub__(self, other: "Tally") -> "Tally":
        return Tally(
            self.rows - other.rows,
            self.adverse - other.adverse,
            self.weight - other.weight,
            self.adverse_weight - other.adverse_weight,
            self.squared_weight - other.squared_weight,
        )

    @property
    def selected_weight(self) -> int:
        return self.weight - self.adverse_weight

    @property
    def turned(self) -> "Tally":
        """With the two decisions swapped."""
        selected = self.rows - self.adverse
        return Tally(self.rows, selected, self.weight, self.selected_weight, self.squared_weight)

    @property
    def rate(self) -> float:
        """The share that got the favourable decision."""
        return self.selected_weight / self.weight

    @property
    def effective(self) -> tuple[float, float]:
        """The selected and the adverse rows in Kish's effective sample."""
        per_weight = self.weight / self.squared_weight if self.squared_weight > 0 else 0
        return self.selected_weight * per_weight, self.adverse_weight * per_weight

    @property
    def whole(self) -> tuple[int, int]:
        """Those two to the nearest row, as an exact test needs them."""
        selected, adverse = self.effective
        return math.floor(selected + 0.5), math.floor(adverse + 0.5)


def impact_ratio(group: Tally, other: Tally, *, by_adverse: bool = False) -> Fraction | None:
    """The group's selection rate over the other's, or `by_adverse` the other's adverse rate over its.

    Either is under 1 where the group fares worse, and None where it would divide by 0.
    """
    if by_adverse:
        return impact_ratio(other.turned, group.turned)
    if not other.selected_weight:
        return None
    return Fraction(group.selected_weight * other.weight, group.weight * other.selected_weight)


def z_score(group: Tally, other: Tally) -> float:
    """How many standard deviations the group's rate lies above the other's."""
    if group.rate == other.rate:
        return 0.0
    own, theirs = sum(group.effective), sum(other.effective)
    if not (own and theirs):
        return 0.0
    pooled = (own * group.rate + theirs * other.rate) / (own + theirs)
    return (group.rate - other.rate) / math.sqrt(pooled * (1 - pooled) * (1 / own + 1 / theirs))


def shortfall(group: Tally, other: Tally) -> float:
    """How many more of the group would be selected at the rate of the two together."""
    return group.rows * ((group + other).rate - group.rate)
