"""The model of a table's decisions: its context columns, and the direct causes that it needs."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from dprevent.causes.design import Coefficients
from dprevent.causes.factors import EVERYONE, Factor, Floats
from dprevent.causes.inputs import Inputs, context_factors
from dprevent.causes.levels import LevelSums
from dprevent.causes.regression import Fit, Regression
from dprevent.causes.search import Search
from dprevent.causes.suspects import RIDGE, Suspect
from dprevent.engines.base import Relation
from dprevent.findings.audit import Audit

_CONTROL_RIDGE = RIDGE / 100  # so that what a control and another column share is the control's


@dataclass(frozen=True)
class DecisionModel:
    audit: Audit
    inputs: Inputs
    regression: Regression
    fit: Fit
    suspects: Mapping[Suspect, float]  # each with its z
    screened_out: Sequence[str]  # the columns that a wide table leaves out
    giving_away: Sequence[str]  # and those that give the decision away

    @classmethod
    def of(cls, audit: Audit, level: float) -> "DecisionModel":
        """`level` is how often a table of random decisions may be given a direct cause."""
        terms = audit.terms
        inputs, columns, screened_out = context_factors(audit)
        ridges = {
            factor: _CONTROL_RIDGE if factor.column in terms.controls else RIDGE
            for factor in [*columns, *inputs.protected()]
        }
        base = Regression.of(inputs, ridges)
        giving_away = [
            factor
            for factor in columns
            if factor.column not in (*terms.controls, *terms.illegitimate)
            and not base.least_squares  # a grade may well settle which side of the mean pay is on
            and _records_the_decision(factor, base.levels[factor])
        ]
        tests = {rule.size: rule.tests for rule in audit.short_rules}
        found = Search(audit, base.without(giving_away), level, tests).run()
        names = [factor.column for factor in giving_away]
        return cls(audit, inputs, found.model, found.fit, found.z, screened_out, names)

    @property
    def columns(self) -> list[Factor]:
        return sorted((f for f in self.fit.design.places if f.column), key=lambda f: f.column)

    @property
    def whole(self) -> LevelSums:
        return self.regression.levels[EVERYONE]

    @cached_property
    def coefficients(self) -> Coefficients:
        return self.fit.coefficients

    def each_row(self) -> Relation:
        """The model's table with one profile for each row, and its row_id."""
        stored = [sql for _, sql in self.fit.design.blocks if sql.stored]
        return self.inputs.coded(stored, by_row=True)

    def harm(self, effects: Sequence[Coefficients]) -> Floats:
        return self.regression.harm(self.fit, effects)


def _records_the_decision(factor: Factor, sums: LevelSums) -> bool:
    """Whether a column's levels give the decision away, other than by a cut-off on its numbers.

    A cut-off spreads both decisions over several numbers. An amount paid out is 0 for all refusals.
    """
    adverse = sums.adverse.sum(axis=0)
    favourable = sums.rows.sum(axis=0) - adverse
    if 50 * np.minimum(adverse, favourable).sum() > min(adverse.sum(), favourable.sum()):
        return False
    if not any(item.bounds for item in factor.items):
        return True
    single = [0, *(level for level, item in enumerate(factor.items, 1) if item.is_value)]
    return any(side[single].max() >= 0.9 * side.sum() for side in (adverse, favourable))
