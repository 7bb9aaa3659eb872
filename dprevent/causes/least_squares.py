"""The tests of a least-squares estimate, which is a weighted sum of the rows' amounts."""

import math
from dataclasses import dataclass

from dprevent.model.intervals import Z_95

LEAST_FREEDOM = 2.0  # with fewer degrees of freedom there is no test
LEAST_VARIANCE = 1e-8  # of scores. Below it, residuals are rounding and the ridge


@dataclass(frozen=True)
class Influence:
    """Sums over the rows of powers of a row's pull (its weight in the estimate) and its residual."""

    pull_2: float
    pull_4: float
    variance: float  # (pull * residual)^2, which is the sandwich estimate
    skew: float  # (pull * residual)^3


@dataclass(frozen=True)
class Estimate:
    """In scores, so that it is positive on the worse side."""

    value: float
    error: float  # the usual one, which takes all residuals to have one spread
    freedom: float
    influence: Influence

    @property
    def z(self) -> float:
        """Of the usual t-test."""
        return z_of_t(self.value / self.error, self.freedom)

    @property
    def margin(self) -> float:
        """Half the width of the usual 95% interval."""
        t = Z_95
        for _ in range(60):
            t *= Z_95 / z_of_t(t, self.freedom)
        return t * self.error

    @property
    def robust_z(self) -> float:
        """The least of the usual z, and of one that allows for unequal spread and for skew.

        The second has the sandwich error, Satterthwaite's degrees of freedom and Hall's correction.
        Each is too bold where the other is not: the first if a small group has the wider spread or
        an outlier, and the second if it happens to have none of a long tail.
        """
        own = self.influence
        freedom = min(own.pull_2**2 / own.pull_4 - 1, self.freedom) if own.pull_4 > 0 else 0
        if freedom < LEAST_FREEDOM - 1e-6:
            return 0.0
        variance = max(own.variance, LEAST_VARIANCE * own.pull_2)
        t = abs(self.value) / math.sqrt(variance * (1 + 1 / freedom))
        skew = math.copysign(1, self.value) * own.skew / variance**1.5
        corrected = t + skew * t**2 / 3 + skew**2 * t**3 / 27 + skew / 6
        robust = z_of_t(max(min(t, corrected), 0), freedom)
        return math.copysign(min(robust, abs(self.z)), self.value)


def z_of_t(t: float, freedom: float) -> float:
    """The z with the same tail as Student's t, by Hill's series."""
    half_less = freedom - 0.5
    y, b = half_less * math.log1p(t * t / freedom), 48 * half_less**2
    rest = (((0.4 * y + 3.3) * y + 24) * y + 85.5) / (0.8 * y * y + 100 + b)
    return math.copysign((1 + (y + 3 - rest) / b) * math.sqrt(y), t)
