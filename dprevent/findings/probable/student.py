"""Student's t distribution, which matters where a background has few areas."""

import math
from functools import cache

_AS_NORMAL = 2_000  # from so many degrees of freedom, the 95% quantiles agree to 0.1%


def two_sided_p(t: float, freedom: int) -> float:
    """By the finite series for whole degrees of freedom."""
    if freedom >= _AS_NORMAL:
        return math.erfc(abs(t) / math.sqrt(2))
    angle, is_odd = math.atan(abs(t) / math.sqrt(freedom)), freedom % 2
    term, total = math.cos(angle) if is_odd else 1.0, 0.0
    for power in range(is_odd, freedom - 1, 2):
        total += term
        term *= math.cos(angle) ** 2 * (power + 1) / (power + 2)
    within = math.sin(angle) * total
    return max(0.0, 1 - ((angle + within) * 2 / math.pi if is_odd else within))


@cache
def errors_for_95(freedom: int) -> float:
    """How many standard errors a 95% interval reaches to each side."""
    low, high = 1.9, 13.0
    while high - low > 1e-9:
        middle = (low + high) / 2
        low, high = (middle, high) if two_sided_p(middle, freedom) > 0.05 else (low, middle)
    return high
