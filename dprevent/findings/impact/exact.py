"""Exact tests on 2x2 tables. scipy has Fisher's, but takes longer to import than an audit to run."""

import math
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

_NEGLIGIBLE = 1e-16
_NORMAL_FROM = 1e7  # the variance past which the normal curve is as good as the sum of terms


@dataclass(frozen=True)
class Draw:
    """How many of a group are selected if chance alone decides: the hypergeometric distribution."""

    group_rows: int
    other_rows: int
    selected: int  # in both together

    @classmethod
    def of(cls, group: tuple[int, int], other: tuple[int, int]) -> "Draw":
        """Each side is its selected and its adverse rows."""
        return cls(sum(group), sum(other), group[0] + other[0])

    @property
    def rows(self) -> int:
        return self.group_rows + self.other_rows

    @property
    def possible(self) -> range:
        fewest = max(0, self.selected - self.other_rows)
        return range(fewest, min(self.group_rows, self.selected) + 1)

    @property
    def likeliest(self) -> int:
        return (self.group_rows + 1) * (self.selected + 1) // (self.rows + 2)

    @property
    def variance(self) -> float:
        margins = self.group_rows * self.other_rows * self.selected * (self.rows - self.selected)
        return margins / (self.rows**2 * (self.rows - 1)) if margins else 0

    def log_chance(self, count: int) -> float:
        return (
            _log_choose(self.group_rows, count)
            + _log_choose(self.other_rows, self.selected - count)
            - _log_choose(self.rows, self.selected)
        )

    def falling_chances(self, start: int, step: int) -> dict[int, float]:
        """The chance of each count from `start` away from the likeliest, until it is negligible."""
        chances: dict[int, float] = {}
        if start not in self.possible:
            return chances
        group_rows, selected = self.group_rows, self.selected
        spare = self.other_rows - selected
        count, chance = start, math.exp(self.log_chance(start))
        least = chance * _NEGLIGIBLE
        while chance > least:
            chances[count] = chance
            if step > 0:
                chance *= (group_rows - count) * (selected - count)
                chance /= (count + 1) * (spare + count + 1)
            else:
                chance *= count * (spare + count)
                chance /= (group_rows - count + 1) * (selected - count + 1)
            count += step
        return chances


def _log_choose(n: int, k: int) -> float:
    return math.lgamma(n + 1) - math.lgamma(k + 1) - math.lgamma(n - k + 1)


def normal_p(z: float) -> float:
    """Two-sided."""
    return math.erfc(abs(z) / math.sqrt(2))


def fisher_p(group: tuple[int, int], other: tuple[int, int]) -> float:
    """Two-sided: the chance of any table that is no likelier than this one."""
    draw, seen = Draw.of(group, other), group[0]
    if seen == draw.likeliest:
        return 1.0
    if draw.variance > _NORMAL_FROM or draw.rows > 1e11:  # lgamma is too coarse for so many rows
        expected = draw.group_rows * draw.selected / draw.rows
        return normal_p((seen - expected) / math.sqrt(draw.variance))
    step = 1 if seen > draw.likeliest else -1
    rounding = 1e-9 + 1e-15 * math.lgamma(draw.rows + 1)  # tables that are equally likely must tie
    as_likely = draw.log_chance(seen) + rounding
    end = draw.possible.start - 1 if step > 0 else draw.possible.stop
    far_side = range(draw.likeliest, end, -step)
    nearer = bisect_left(far_side, True, key=lambda count: draw.log_chance(count) <= as_likely)
    tails = (
        draw.falling_chances(seen, step),
        draw.falling_chances(draw.likeliest - step * nearer, -step),
    )
    return min(1.0, sum(sum(tail.values()) for tail in tails))


def chance_of_so_few(draws: Iterable[Draw], seen: int) -> float:
    """The chance that independent draws select no more than `seen` of the group in all."""
    totals = {0: 1.0}
    for draw in draws:
        chances = draw.falling_chances(draw.likeliest, 1)
        chances |= draw.falling_chances(draw.likeliest - 1, -1)
        added: dict[int, float] = defaultdict(float)
        for total, so_far in totals.items():
            for count, chance in chances.items():
                added[total + count] += so_far * chance
        totals = {total: chance for total, chance in added.items() if chance > _NEGLIGIBLE}
    return sum(chance for total, chance in totals.items() if total <= seen)
