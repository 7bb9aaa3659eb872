"""One group's two estimates against another's, and what they say together."""

import math
from dataclasses import replace

from dprevent.findings.impact.rule import SMALL_SHARE, judge
from dprevent.findings.probable.fitting import Array, Fit, Fits
from dprevent.findings.probable.student import errors_for_95, two_sided_p
from dprevent.model.measures import MEASURES, Rate, Rates
from dprevent.model.settings import Settings
from dprevent.model.terms import LEAST_ROWS
from dprevent.results.estimates import Estimate, EstimatedLine, Standing
from dprevent.results.impact import FourFifths, Role
from dprevent.text import counted

_MILDEST_FIRST: list[FourFifths] = ["pass", "not protected", "within chance", "doubtful", "fail"]


def is_small(fits: Fits, own: int) -> bool:
    return bool(fits.rows[own] < float(SMALL_SHARE) * fits.rows.sum())


def counted_line(fits: Fits, own: int, label: str, role: Role) -> EstimatedLine:
    weighted = fits.weighted
    return EstimatedLine(
        group=label,
        role=role,
        rows=round(fits.rows[own]),
        adverse=round(fits.adverse[own]),
        selection_rate=float(weighted.rates[own]) if weighted.is_known[own] else None,
        small=is_small(fits, own),
    )


def compared_line(
    line: EstimatedLine,
    fits: Fits,
    sides: tuple[int, int],
    other: str,
    settings: Settings,
    level: float | None,
) -> EstimatedLine:
    """`sides` are the numbers of the group and of `other`. Without a `level` it is only shown."""
    weighted, regression = (
        _estimate(fit, fits, sides, settings, level) for fit in (fits.weighted, fits.regression)
    )
    line = replace(line, compared_with=other, weighted=weighted, regression=regression)
    if weighted:
        line = replace(
            line,
            compared_rate=weighted.compared_rate,
            impact_ratio=weighted.impact_ratio,
            z=weighted.z,
            p=weighted.p,
            shortfall=weighted.shortfall,
        )
    if level is None:
        return line
    standing, doubt = _standing(line, fits, sides, settings)
    results = [one.four_fifths for one in (weighted, regression) if one]
    together = min(results, key=_MILDEST_FIRST.index, default=None)
    if "fail" in results and not (together == "fail" and regression):
        together = "doubtful"
    return replace(line, level=level, four_fifths=together, standing=standing, doubt=doubt)


def _estimate(
    fit: Fit, fits: Fits, sides: tuple[int, int], settings: Settings, level: float | None
) -> Estimate | None:
    own, other = sides
    if not (fit.is_known[own] and fit.is_known[other]):
        return None
    rate, theirs = float(fit.rates[own]), float(fit.rates[other])
    gap, error = rate - theirs, _error_of_gap(fit.covariance, sides)
    # The larger error keeps a small group, in which all fared alike, from failing by luck.
    widest = max(error, _error_of_gap(fit.by_chance, sides))
    z = gap / widest if widest > 1e-12 else 0.0
    p = two_sided_p(z, fit.freedom) if fit.freedom > 0 else None
    reach = errors_for_95(fit.freedom) if fit.freedom > 0 else None
    rate_low, rate_high = _interval(rate, math.sqrt(max(fit.covariance[own, own], 0)), reach)
    low, high = _interval(gap, error, reach)
    ratio_low, ratio_high = _interval_of_ratio(fit, sides, reach)
    ratio = _possible(rate) / _possible(theirs) if _possible(theirs) else None
    adverse, their_adverse = 1 - _possible(rate), 1 - _possible(theirs)
    is_under = ratio is not None and round(ratio, 9) < float(settings.impact_threshold)
    rows, their_rows = float(fits.rows[own]), float(fits.rows[other])
    together = (adverse * rows + their_adverse * their_rows) / (rows + their_rows)
    is_worse = is_under and settings.impact_counts
    if settings.standard != "selection-ratio":
        everyone = together if settings.by_reference else 1 - fits.overall_rate
        rates = Rates(Rate(adverse, 1), Rate(everyone, 1), Rate(their_adverse, 1))
        measure = MEASURES["risk-ratio"] if settings.default_standard else settings.measure
        is_worse |= gap < 0 and measure.is_past(rates, settings.alpha)
    tested_p = 1 if p is None else p
    if _least_rows(fits, sides) < LEAST_ROWS and level is not None:
        level = -1  # the normal approximation cannot be trusted to fail it
    return Estimate(
        selection_rate=rate,
        rate_low=rate_low,
        rate_high=rate_high,
        compared_rate=theirs,
        gap=gap,
        low=low,
        high=high,
        impact_ratio=ratio,
        ratio_low=ratio_low,
        ratio_high=ratio_high,
        adverse_ratio=adverse / their_adverse if their_adverse else None,
        z=z,
        p=p,
        shortfall=rows * (adverse - together),
        four_fifths=judge(is_under=is_under, p=tested_p, level=level),
        result=judge(is_under=is_worse, p=tested_p, level=level),
    )


def _possible(rate: float) -> float:
    """The nearest rate from 0 to 1, without the dust that solving leaves on 0 and 1."""
    return min(max(round(rate, 12), 0.0), 1.0)


def _least_rows(fits: Fits, sides: tuple[int, int]) -> int:
    """Of either side. With survey weights, that may be its effective sample."""
    return round(float(min(min(fits.rows[n], fits.weighted.worth[n]) for n in sides)))


def _error_of_gap(covariance: Array, sides: tuple[int, int]) -> float:
    own, other = sides
    return math.sqrt(
        max(covariance[own, own] + covariance[other, other] - 2 * covariance[own, other], 0)
    )


def _interval(value: float, error: float, reach: float | None) -> tuple[float | None, float | None]:
    return (None, None) if reach is None else (value - reach * error, value + reach * error)


def _interval_of_ratio(
    fit: Fit, sides: tuple[int, int], reach: float | None
) -> tuple[float | None, float | None]:
    """Fieller's. It has no bounds if the other rate could be 0, and an impossible rate has none."""
    own, other = sides
    rate, theirs = float(fit.rates[own]), float(fit.rates[other])
    if reach is None or theirs <= 0 or any(abs(r - 0.5) > 0.500001 for r in (rate, theirs)):
        return None, None
    spread = reach**2 * fit.covariance
    square = float(theirs**2 - spread[other, other])
    if square <= 0:
        return None, None
    middle = float(rate * theirs - spread[own, other])
    half = math.sqrt(max(middle**2 - square * (rate**2 - spread[own, own]), 0))
    return max((middle - half) / square, 0.0), max((middle + half) / square, 0.0)


def _standing(
    line: EstimatedLine, fits: Fits, sides: tuple[int, int], settings: Settings
) -> tuple[Standing, str | None]:
    if (rows := _least_rows(fits, sides)) < LEAST_ROWS:
        return "unclear", (
            f"it or {line.compared_with} comes to only {counted(rows, 'row')}, and under "
            f"{LEAST_ROWS} are too few"
        )
    results = {name: one.result if one else None for name, one in line.estimates.items()}
    failing = [name for name, result in results.items() if result == "fail"]
    if len(failing) == len(results):
        return "fail", None
    if failing:
        (rest,) = results.keys() - failing
        return "split", f"it fares worse by {failing[0]}, but {rest} does not confirm that"
    if not line.regression:
        return "unclear", "its probabilities do not vary among the rows that are compared"
    for name, result in results.items():
        if result == "doubtful":
            return "unclear", f"it fares worse by {name} with p < 0.05, but failing takes less"
    if _may_hide_a_failure(line.regression, settings):
        worth = math.ceil(fits.regression.worth[sides[0]])
        return "unclear", (
            f"its probabilities tell no more than {counted(worth, 'row')} of known group would, "
            f"too little to rule out an impact ratio under {float(settings.impact_threshold):g}"
        )
    return "pass", None


def _may_hide_a_failure(estimate: Estimate, settings: Settings) -> bool:
    """Whether the gap could be so wide that the ratio would be under the threshold."""
    allowed = (1 - float(settings.impact_threshold)) * _possible(estimate.compared_rate)
    return estimate.low is None or (settings.impact_counts and estimate.low < -allowed)
