"""The numbers behind the report's charts, which are plain HTML so that they print and read aloud."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from dprevent.results.audits import GroupSummary

_BINS = 24


@dataclass(frozen=True)
class Bar:
    label: str
    share: float  # of the longest
    text: str


def bars(
    values: Iterable[tuple[str, float, str]], most: int = 8, *, full: float | None = None
) -> list[Bar]:
    shown = list(values)[:most]
    longest = full or max((value for _, value, _ in shown), default=0) or 1
    return [Bar(label, value / longest, text) for label, value, text in shown]


def wilson(group: GroupSummary) -> tuple[float, float]:
    """The 95% interval of a group's adverse rate."""
    rate, rows, z = group.adverse_rate or 0, group.rows or 1, 1.96
    middle = rate + z * z / (2 * rows)
    spread = z * math.sqrt(rate * (1 - rate) / rows + z * z / (4 * rows * rows))
    low, high = ((middle + sign * spread) / (1 + z * z / rows) for sign in (-1, 1))
    return max(low, 0), min(high, 1)


@dataclass(frozen=True)
class Histogram:
    edges: list[float]
    counts: list[list[int]]  # for each series
    threshold: int  # the edge that is alpha


def histogram(series: Sequence[Mapping[float | None, int]], alpha: float) -> Histogram | None:
    """Bins with an edge at alpha. The outermost also hold the farthest 1%, and what is unbounded."""
    values = sorted((v, n) for own in series for v, n in own.items() if v is not None)
    if not (total := sum(n for _, n in values)):
        return None
    seen, low, high = 0, values[0][0], values[0][0]
    for value, number in values:
        low = value if seen <= total / 100 else low
        high = value if seen < total * 0.99 else high
        seen += number
    low, high = min(low, alpha), max(high, alpha)
    width = next(
        w
        for w in (0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10, 100, 1e9)
        if w * _BINS >= high - low
    )
    first, last = math.floor((low - alpha) / width) - 1, math.floor((high - alpha) / width) + 1
    counts = [[0] * (last - first + 1) for _ in series]
    for own, row in zip(series, counts, strict=True):
        for measured, number in own.items():
            place = last if measured is None else math.floor((measured - alpha) / width + 1e-9)
            row[min(max(place, first), last) - first] += number
    return Histogram([alpha + width * n for n in range(first, last + 2)], counts, -first)
