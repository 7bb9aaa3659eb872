"""One comparison over all strata, by Mantel and Haenszel's method."""

import math
from collections.abc import Sequence
from fractions import Fraction

from dprevent.findings.impact.exact import Draw, chance_of_so_few, normal_p
from dprevent.findings.impact.rule import judge
from dprevent.findings.impact.tally import Tally, shortfall
from dprevent.model.intervals import Z_95
from dprevent.results.impact import Pooled

_SPARSE = 25  # under this variance, the normal curve makes rare results look rarer than they are

Sides = Sequence[tuple[Tally, Tally]]  # in each stratum, the group and whom it is compared with


def pool(
    sides: Sides, compared_with: str, threshold: Fraction, level: float, *, by_adverse: bool = False
) -> Pooled | None:
    """None if the two never meet in a stratum. `by_adverse` is as in `impact_ratio`."""
    sides = [(group, other) for group, other in sides if group.weight and other.weight]
    if not sides:
        return None
    top = bottom = excess = variance = 0.0
    for group, other in sides:
        own, theirs = sum(group.effective), sum(other.effective)
        rows = own + theirs
        weight = own * theirs / rows
        top += weight * (1 - other.rate if by_adverse else group.rate)
        bottom += weight * (1 - group.rate if by_adverse else other.rate)
        excess += weight * (group.rate - other.rate)
        rate = (own * group.rate + theirs * other.rate) / rows
        variance += weight * rate * (1 - rate) * rows / (rows - 1)
    z = excess / math.sqrt(variance) if variance > 0 else 0.0
    ratio = round(top / bottom, 12) if bottom else None  # so that 4/5 is not under
    is_under = ratio is not None and ratio < float(threshold)
    p = judged_p = normal_p(z)
    if is_under and p <= level and variance < _SPARSE:
        draws = [Draw.of(group.whole, other.whole) for group, other in sides]
        judged_p = max(p, 2 * chance_of_so_few(draws, sum(group.whole[0] for group, _ in sides)))
    odds_ratio, low, high = _odds_ratio(sides)
    return Pooled(
        compared_with=compared_with,
        impact_ratio=ratio,
        odds_ratio=odds_ratio,
        low=low,
        high=high,
        z=z,
        p=p,
        level=level,
        shortfall=sum(shortfall(group, other) for group, other in sides),
        four_fifths=judge(is_under=is_under, p=judged_p, level=level),
    )


def _odds_ratio(sides: Sides) -> tuple[float | None, float | None, float | None]:
    """Of the adverse decision, with the interval of Robins, Breslow and Greenland.

    All are None where an empty cell makes the ratio 0 or unbounded.
    """
    worse = better = of_worse = of_both = of_better = 0.0
    for group, other in sides:
        selected, adverse = group.effective
        other_selected, other_adverse = other.effective
        rows = selected + adverse + other_selected + other_adverse
        worse_here, better_here = adverse * other_selected / rows, selected * other_adverse / rows
        diagonal = (adverse + other_selected) / rows
        worse += worse_here
        better += better_here
        of_worse += diagonal * worse_here
        of_both += diagonal * better_here + (1 - diagonal) * worse_here
        of_better += (1 - diagonal) * better_here
    if not (worse and better):
        return None, None, None
    variance = (of_worse / worse**2 + of_both / (worse * better) + of_better / better**2) / 2
    ratio, reach = worse / better, math.exp(Z_95 * math.sqrt(variance))
    return ratio, ratio / reach, ratio * reach
