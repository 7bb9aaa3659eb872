"""The amounts of a group and of its control rows, and the gap between the two."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from dprevent.causes.factors import Floats
from dprevent.causes.inputs import amount_and_score
from dprevent.causes.least_squares import LEAST_FREEDOM, LEAST_VARIANCE, Estimate, Influence
from dprevent.findings.audit import Audit
from dprevent.findings.impact.strata import Strata
from dprevent.model.terms import Group


@dataclass(frozen=True)
class Side:
    """Sums over some rows. All but the first are weighted."""

    rows: float
    weight: float
    squared_weight: float  # of survey weights. Otherwise the weight again
    scores: float
    squares: float
    cubes: float
    amounts: float

    @property
    def trials(self) -> float:
        """The rows, or with survey weights Kish's effective sample."""
        return self.weight**2 / self.squared_weight

    @property
    def score(self) -> float:
        return self.scores / self.weight

    @property
    def mean(self) -> float:
        return self.amounts / self.weight

    def residuals(self, fitted: float) -> tuple[float, float]:
        """The sums of the squares and of the cubes of the scores less this one, over the trials."""
        squares = self.squares - fitted * (2 * self.scores - fitted * self.weight)
        cubes = self.cubes - fitted * (
            3 * self.squares - fitted * (3 * self.scores - fitted * self.weight)
        )
        return max(squares, 0) * self.trials / self.weight, cubes * self.trials / self.weight


Pair = tuple[Side, Side]  # a group, and its control rows


@dataclass(frozen=True)
class Sums:
    """Those of a Side, with a row for each of `group_bits`."""

    group_bits: NDArray[np.int64]
    sums: Floats

    def pair(self, group: Group) -> Pair:
        members = self.group_bits & group.mask == group.mask
        controls = (self.group_bits & group.barring == 0) & ~members
        own, theirs = (Side(*self.sums[rows].sum(axis=0).tolist()) for rows in (members, controls))
        return own, theirs


def sum_amounts(audit: Audit, strata: Strata | None) -> tuple[Sums, dict[str | None, Sums]]:
    """Over the whole table, and in each stratum by the value that it is shown with."""
    roles = audit.terms.roles
    found = audit.engine.numbers(
        "amounts/sums.by_group_bits",
        rows=audit.rows,
        stratum=strata.key if strata else None,
        is_survey=roles.weighting == "survey",
        **amount_and_score(roles),
    )

    def gathered(rows: Sequence[Sequence[float]]) -> Sums:
        return Sums(
            np.array([row[1] for row in rows], dtype=np.int64),
            np.array([row[2:] for row in rows], dtype=np.float64),
        )

    by_key = defaultdict(list)
    for row in found:
        by_key[row[0]].append(row)
    shown = strata.values if strata else {}
    return gathered(found), {shown[key]: gathered(by_key[key]) for key in shown if key in by_key}


def is_comparable(pair: Pair) -> bool:
    return all(side.weight for side in pair)


def gap_in(pairs: Sequence[Pair]) -> Estimate:
    """By least squares, with a level for each pair. For one pair it is the difference of the means."""
    weights = [1 / (1 / own.trials + 1 / theirs.trials) for own, theirs in pairs]
    total = sum(weights)
    gap = sum(w * (a.score - b.score) for w, (a, b) in zip(weights, pairs, strict=True)) / total
    sums, all_squares = np.zeros(4), 0.0
    for weight, (own, theirs) in zip(weights, pairs, strict=True):
        share = own.trials / (own.trials + theirs.trials)
        level = share * (own.score - gap) + (1 - share) * theirs.score
        for side, sign, fitted in ((own, 1, level + gap), (theirs, -1, level)):
            pull = sign * weight / total / side.trials
            squares, cubes = side.residuals(fitted)
            sums += pull**2 * side.trials, pull**4 * side.trials, pull**2 * squares, pull**3 * cubes
            all_squares += squares
    freedom = sum(own.trials + theirs.trials - 1 for own, theirs in pairs) - 1
    variance = max(all_squares / max(freedom, 1), LEAST_VARIANCE)
    return Estimate(gap, math.sqrt(variance / total), freedom, Influence(*sums.tolist()))


def is_testable(estimate: Estimate) -> bool:
    return estimate.freedom >= LEAST_FREEDOM


def pooled_spread(pair: Pair) -> float | None:
    """The standard deviation of the scores within the two sides. None if there is none."""
    squares = sum(side.residuals(side.score)[0] for side in pair)
    variance = squares / max(sum(side.trials for side in pair) - 2, 1)
    return math.sqrt(variance) if variance > LEAST_VARIANCE else None
