"""A part of the model that may be a cause, and the figures that users read of it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from dprevent.causes.design import Coefficients
from dprevent.causes.factors import Factor, Floats
from dprevent.causes.least_squares import Estimate
from dprevent.causes.levels import Flags, LevelSums
from dprevent.model.columns import Match
from dprevent.model.intervals import Z_95
from dprevent.model.measures import MEASURES, Rate, Rates
from dprevent.model.settings import Settings
from dprevent.model.terms import Group


@dataclass(frozen=True)
class Tally:
    rows: int
    adverse: int
    trials: float
    events: float
    of_scores: bool = False  # whether `events` sums the scores of amounts

    @classmethod
    def of(cls, sums: LevelSums, rows: Flags | slice, levels: Flags | int | slice) -> "Tally":
        n, c, trials, events = (
            float(part[rows][:, levels].sum())
            for part in (sums.rows, sums.adverse, sums.trials, sums.events)
        )
        return cls(round(n), round(c), trials, events, sums.of_scores)

    @property
    def rate(self) -> float:
        return self.events / self.trials if self.trials else 0.0

    @property
    def is_pure(self) -> bool:
        """Whether all its decisions are the same, which leaves a cell of a 2x2 table empty."""
        return not self.of_scores and self.adverse in (0, self.rows)

    def z_against(self, other: "Tally") -> float:
        if not (self.trials and other.trials):
            return 0.0
        pooled = (self.events + other.events) / (self.trials + other.trials)
        spread = 1.0 if self.of_scores else pooled * (1 - pooled)
        variance = spread * (1 / self.trials + 1 / other.trials)
        return (self.rate - other.rate) / math.sqrt(variance) if variance > 0 else 0.0


@dataclass(frozen=True, eq=False)
class Effect:
    group: Group
    context: tuple[Match, ...]  # of a direct cause
    proxy: str  # the label of a proxy cause
    proxy_item: Match | None  # none where it is many rare values
    coefficients: Coefficients  # what it adds to the model
    log_odds: float
    error: float | None  # none where the odds ratio cannot be estimated
    z: float
    affected: Tally  # the rows that it falls on
    compared: Tally  # the rows that they are compared with
    estimate: Estimate | None = None  # with least squares, where `log_odds` is a gap in scores

    @property
    def context_label(self) -> str:
        return " & ".join(item.label for item in self.context)

    def matters(self, harmed: float, settings: Settings) -> bool:
        """Whether it moves its rows' rates far enough. `harmed` is in trials."""
        own = self.affected
        without = Rate(Fraction(max(own.events - harmed, 1e-9)), Fraction(own.trials))
        rates = Rates(Rate(Fraction(own.events), without.n), without, without)
        four_fifths = MEASURES["selection-ratio"]
        return settings.measure.is_past(rates, settings.alpha) or (
            settings.default_standard
            and not settings.truth
            and four_fifths.is_past(rates, Fraction(4, 5))
        )


def together(effects: Sequence[Effect]) -> Coefficients:
    """All of them at once. A proxy that stands in for two groups is taken away once."""
    total: dict[Factor, Floats] = {}
    for effect in effects:
        for factor, own in effect.coefficients.items():
            total[factor] = np.where(own != 0, own, total.get(factor, 0))
    return total


def odds_ratio(
    log_odds: float, error: float | None
) -> tuple[float | None, float | None, float | None]:
    """With the ends of its 95% interval."""
    if error is None:
        return None, None, None
    ratio, low, high = (rounded(math.exp(log_odds + side * Z_95 * error)) for side in (0, -1, 1))
    return ratio, low, high


def two_sided_p(z: float) -> float:
    return rounded(math.erfc(abs(z) / math.sqrt(2)), 4)


def rounded(figure: float, digits: int = 6) -> float:
    """Past these digits, a fitted figure depends on the order in which an engine adds."""
    return float(f"{figure:.{digits}g}")
