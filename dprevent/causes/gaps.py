"""Split a group's gap, in adverse rates or in amounts, by the columns that it runs through."""

from dataclasses import dataclass

import numpy as np

from dprevent.causes.effects import Tally
from dprevent.causes.factors import Floats
from dprevent.causes.levels import Flags
from dprevent.causes.model import DecisionModel
from dprevent.model.intervals import Z_95
from dprevent.model.terms import Group
from dprevent.results.causes import Through

LEAST_SHARE = 0.05
_LEAST_LOG_ODDS = 0.01  # between a group and its controls, for a column to be worth a look


@dataclass(frozen=True)
class Gap:
    group: Group
    members: Flags  # of the model's group_bits
    controls: Flags
    own: Tally
    theirs: Tally

    @classmethod
    def of(cls, model: DecisionModel, group: Group) -> "Gap":
        whole = model.whole
        members, controls = whole.members(group.mask), whole.controls(group.mask, group.barring)
        return cls(
            group, members, controls, Tally.of(whole, members, 0), Tally.of(whole, controls, 0)
        )

    @property
    def size(self) -> float:
        return self.own.rate - self.theirs.rate

    @property
    def is_real(self) -> bool:
        """Whether it is against the group, and beyond chance."""
        return self.own.z_against(self.theirs) > Z_95

    def between(self, events: Floats) -> float:
        """The gap that these adverse decisions, by group_bits, would make."""
        return float(
            events[self.members].sum() / self.own.trials
            - events[self.controls].sum() / self.theirs.trials
        )


def split_gaps(model: DecisionModel, gaps: list[Gap]) -> dict[int, tuple[Through, ...]]:
    """For each real gap, what it loses when a column's effect is set to its mean in the control rows."""
    gaps = [gap for gap in gaps if gap.is_real]
    if model.regression.least_squares:
        return {gap.group.id: _split_amounts(model, gap) for gap in gaps}
    features, levels = model.fit.design.features, model.regression.levels
    means = {
        factor: [
            [
                float(features[factor].mean(levels[factor], rows) @ model.coefficients[factor])
                for rows in (gap.members, gap.controls)
            ]
            for gap in gaps
        ]
        for factor in model.columns
    }
    columns = [f for f, own in means.items() if any(a - b > _LEAST_LOG_ODDS for a, b in own)]
    if not columns:
        return {}
    effects = [{}, *({factor: model.coefficients[factor]} for factor in columns)]
    found = model.regression.sums_without("causes/without_columns", model.fit, effects)
    effect = np.array([row[0] for row in found])
    place = np.searchsorted(model.whole.group_bits, [row[1] for row in found])
    trials, log_odds = np.array([row[2:] for row in found], dtype=np.float64).T

    def gap_with(gap: Gap, without: int, constant: float) -> float:
        own = effect == without
        events = trials[own] / (1 + np.exp(-np.clip(log_odds[own] + constant, -30, 30)))
        return gap.between(
            np.bincount(place[own], events, len(model.whole.group_bits)).astype(float)
        )

    split = {}
    for n, gap in enumerate(gaps):
        fitted = gap_with(gap, 0, 0.0)
        shares = {
            factor.column: (fitted - gap_with(gap, without, means[factor][n][1]))
            / max(gap.size, fitted)
            for without, factor in enumerate(columns, 1)
        }
        split[gap.group.id] = _through(shares)
    return split


def _split_amounts(model: DecisionModel, gap: Gap) -> tuple[Through, ...]:
    """Effects on an amount add up, so no pass over the rows is needed.

    A share must be beyond chance, since columns that nearly repeat each other get large ones that cancel.
    """
    spread, shares = model.regression.dispersion(model.fit) ** 0.5, {}
    for factor in model.columns:
        features, sums = model.fit.design.features[factor], model.regression.levels[factor]
        apart = features.mean(sums, gap.members) - features.mean(sums, gap.controls)
        weights = model.fit.design.vector({factor: apart})
        part, pulls = weights @ model.fit.vector, model.fit.covariance @ weights
        # Less the ridge's part, so that exact twins, such as a name and its code, split their share.
        variance = weights @ pulls - pulls**2 @ model.fit.design.ridges
        if part > Z_95 * spread * max(float(variance), 0) ** 0.5:
            shares[factor.column] = float(part) / gap.size
    return _through(shares)


def _through(shares: dict[str, float]) -> tuple[Through, ...]:
    through = [Through(c, round(min(s, 1.0), 3)) for c, s in shares.items() if s >= LEAST_SHARE]
    return tuple(sorted(through, key=lambda one: (-one.share, one.column)))
