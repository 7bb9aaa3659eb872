"""Regression by Newton's method. SQL makes the sums, and Python solves the small system.

It is logistic for a decision. For an amount it is least squares, which one step solves; what is
called log-odds is then the amount's score, and the log-likelihood is that at a variance of 1.
"""

import itertools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from dprevent.causes.design import Coefficients, Design, Features
from dprevent.causes.factors import EVERYONE, Factor, Floats, pack
from dprevent.causes.inputs import Inputs
from dprevent.causes.least_squares import LEAST_FREEDOM, LEAST_VARIANCE, Estimate, Influence
from dprevent.causes.levels import LevelSums, sum_levels
from dprevent.engines.base import Engine, Relation

_MOST_STEPS = 40
_LONGEST_STEP = 4.0  # in log-odds
_SHORT_STEP = 0.4  # after one, the old curvature still serves
# Pay may follow a scale exactly, and in a small table the ridge's bias would then pass for an effect.
_ROWS_FOR_WHOLE_RIDGE = 100_000


@dataclass(frozen=True)
class Fit:
    """Coefficients, with the slope and curvature of the likelihood there. All include the ridge."""

    design: Design
    vector: Floats
    log_likelihood: float
    gradient: Floats
    curvature: Floats

    @property
    def coefficients(self) -> dict[Factor, Floats]:
        return self.design.coefficients(self.vector)

    @cached_property
    def covariance(self) -> Floats:
        return np.asarray(np.linalg.inv(self.curvature), dtype=np.float64)

    def contrast(self, weights: Coefficients) -> tuple[float, float | None]:
        """A weighted sum of coefficients, and its standard error.

        There is no error where only the ridge holds the sum in place, as with an empty cell.
        """
        vector = self.design.vector(weights)
        spread = self.covariance @ vector
        variance = float(vector @ spread)
        from_ridge = float(spread**2 @ self.design.ridges)
        return float(vector @ self.vector), variance**0.5 if from_ridge < 0.1 * variance else None


@dataclass(frozen=True)
class Regression:
    engine: Engine
    table: Relation  # coded.sql
    design: Design
    levels: Mapping[Factor, LevelSums]  # of the stored factors

    @classmethod
    def of(
        cls, inputs: Inputs, ridges: Mapping[Factor, float], rows: Relation | None = None
    ) -> "Regression":
        """On the audit's rows, or on some of them."""
        engine, ridges = inputs.audit.engine, {EVERYONE: min(ridges.values()), **ridges}
        bare = Design(pack(ridges), (), {})
        table = inputs.coded([sql for _, sql in bare.blocks], rows)
        levels = sum_levels(
            engine, table, bare.blocks, of_scores=bool(inputs.audit.terms.roles.scale)
        )
        features = {f: Features.of(f, levels[f], ridge) for f, ridge in ridges.items()}
        share, whole = 1.0, levels[EVERYONE]
        if whole.of_scores:
            share = min(share, float(whole.trials.sum()) / _ROWS_FOR_WHOLE_RIDGE)
        return cls(engine, table, replace(bare, features=features, ridge_share=share), levels)

    @property
    def least_squares(self) -> bool:
        return self.levels[EVERYONE].of_scores

    def without(self, factors: Sequence[Factor]) -> "Regression":
        features = {f: own for f, own in self.design.features.items() if f not in factors}
        return replace(self, design=replace(self.design, features=features))

    def adding(self, features: Mapping[Factor, Features]) -> "Regression":
        design = replace(
            self.design, added=pack(features), features={**self.design.features, **features}
        )
        return replace(self, design=design)

    def start(self) -> Coefficients:
        """Every row at the whole table's rate, or at its mean amount."""
        if self.least_squares:
            return {}
        whole = self.levels[EVERYONE]
        events, trials = whole.events.sum(), whole.trials.sum()
        return {EVERYONE: np.log([(events + 0.5) / (trials - events + 0.5)])}

    def evaluate(self, vector: Floats, curvature: Floats | None = None) -> Fit:
        """One pass over the table. It is a short one if an earlier `curvature` is to be kept."""
        design = self.design
        blocks = [sql for _, sql in design.blocks]
        sums = self.engine.matrix(
            "causes/newton_sums",
            table=self.table,
            blocks=blocks,
            lookups=design.lookups(vector),
            pairs=list(itertools.combinations(blocks, 2)) if curvature is None else [],
            least_squares=self.least_squares,
        )
        pair_ids = sums[:, 0] * len(blocks) + sums[:, 1]
        gradient, fresh = -design.ridges * vector, np.diag(design.ridges)
        for pair_id in np.unique(pair_ids):
            left, right = divmod(int(pair_id), len(blocks))
            own = sums[pair_ids == pair_id]
            places, steps, slopes = design.by_code[left]
            if left == right:
                codes = own[:, 2].astype(int)
                gradient[places] += own[:, 9] @ steps[codes] + own[:, 10] @ slopes[codes]
            if curvature is None:
                others, part = design.by_code[right][0], _curvature(design, left, right, own)
                fresh[np.ix_(places, others)] += part
                if left != right:
                    fresh[np.ix_(others, places)] += part.T
        log_likelihood = sums[pair_ids == 0, 8].sum() - design.ridges @ vector**2 / 2
        kept = fresh if curvature is None else curvature
        return Fit(design, vector, float(log_likelihood), gradient, kept)

    def fit(self, start: Coefficients | Fit, *, tolerance: float) -> Fit:
        """Stop when a further step could gain under `tolerance` in twice the log-likelihood."""
        now = start if isinstance(start, Fit) else self.evaluate(self.design.vector(start))
        for _ in range(_MOST_STEPS):
            step = np.linalg.solve(now.curvature, now.gradient).astype(np.float64)
            gain = float(step @ now.gradient)
            if gain < tolerance or self.least_squares:
                return replace(
                    now,
                    vector=now.vector + step,
                    log_likelihood=now.log_likelihood + gain / 2,
                    gradient=np.zeros_like(step),
                )
            if not (later := self._advance(now, step)):
                break
            now = later
        return now

    def _advance(self, now: Fit, step: Floats) -> Fit | None:
        """Halve the step until it gains. None if none does, so that `now` is as good as it gets."""
        longest = float(np.abs(step).max())
        kept = now.curvature if longest < _SHORT_STEP else None
        for halvings in range(6):
            scale = min(1.0, _LONGEST_STEP / longest) / 2**halvings
            later = self.evaluate(now.vector + scale * step, kept)
            if later.log_likelihood >= now.log_likelihood - 1e-12 * abs(now.log_likelihood):
                return later
        return None

    def sums_without(
        self, step: str, fit: Fit, effects: Sequence[Coefficients]
    ) -> list[tuple[Any, ...]]:
        """The rows of a step that takes parts of a fitted model away."""
        design = fit.design
        return self.engine.numbers(
            step,
            table=self.table,
            blocks=[sql for _, sql in design.blocks],
            lookups=design.lookups(fit.vector),
            effects=[design.lookups(design.vector(effect)) for effect in effects],
            least_squares=self.least_squares,
        )

    def freedom(self, fit: Fit) -> float:
        """The trials less the coefficients, not counting those that only the ridge settles."""
        settled = len(fit.vector) - fit.design.ridges @ np.diag(fit.covariance)
        return float(self.levels[EVERYONE].trials.sum() - round(float(settled)))

    def dispersion(self, fit: Fit) -> float:
        """The variance of the residuals, with least squares. A decision's follows from its chance."""
        if not self.least_squares:
            return 1.0
        squares = -2 * fit.log_likelihood - fit.design.ridges @ fit.vector**2
        return max(float(squares) / max(self.freedom(fit), 1), LEAST_VARIANCE)

    def estimates(self, fit: Fit, contrasts: Sequence[Coefficients]) -> list[Estimate | None]:
        """Weighted sums of least-squares coefficients. None for any that the rows cannot settle."""
        design, freedom = fit.design, self.freedom(fit)
        if not (self.least_squares and contrasts) or freedom < LEAST_FREEDOM:
            return [None] * len(contrasts)
        pulls = [design.coefficients(fit.covariance @ design.vector(one)) for one in contrasts]
        found = sorted(self.sums_without("causes/influence", fit, pulls))
        spread = self.dispersion(fit) ** 0.5
        return [
            Estimate(value, error * spread, freedom, Influence(*map(float, sums)))
            if error
            else None
            for (value, error), (_, *sums) in zip(map(fit.contrast, contrasts), found, strict=True)
        ]

    def harm(self, fit: Fit, effects: Sequence[Coefficients]) -> Floats:
        """The adverse decisions that each effect adds, in trials, for each of the group bits."""
        group_bits = self.levels[EVERYONE].group_bits
        harmed = np.zeros((len(effects), len(group_bits)))
        if effects:
            for effect, bits, trials in self.sums_without("causes/harm", fit, effects):
                harmed[effect, np.searchsorted(group_bits, bits)] = trials
        return harmed


def _curvature(design: Design, left: int, right: int, sums: Floats) -> Floats:
    """Between the coefficients of two blocks, from the rows of newton_sums.sql for that pair."""
    (_, *left_features), (_, *right_features) = design.by_code[left], design.by_code[right]
    by_codes = np.zeros((len(left_features[0]), len(right_features[0])))
    total = np.zeros((left_features[0].shape[1], right_features[0].shape[1]))
    for column, (one, other) in enumerate(itertools.product(left_features, right_features), 4):
        if one.any() and other.any():
            by_codes[sums[:, 2].astype(int), sums[:, 3].astype(int)] = sums[:, column]
            total += one.T @ by_codes @ other
    return total
