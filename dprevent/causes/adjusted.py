"""The gap after controls: each group in a regression on the --explained-by columns alone."""

import math
from dataclasses import dataclass, replace

import numpy as np

from dprevent.causes.design import Features
from dprevent.causes.effects import Tally, odds_ratio, rounded, two_sided_p
from dprevent.causes.factors import EVERYONE, Factor
from dprevent.causes.inputs import MOST_RARE_LEVELS, Inputs
from dprevent.causes.least_squares import Estimate
from dprevent.causes.levels import Flags
from dprevent.causes.regression import Fit, Regression
from dprevent.counting.choose import recounter
from dprevent.engines.base import Relation
from dprevent.findings.audit import Audit, pair_up
from dprevent.model.terms import Group
from dprevent.results.causes import Adjusted

_RIDGE = 1e-5  # only enough to settle controls that repeat each other
_TOLERANCE = 1e-3
_SCALE = 256  # expected rows are counted in such parts
_IN_GROUP = Features(np.array([[0.0], [1.0]]), np.zeros((2, 1)), _RIDGE)


@dataclass(frozen=True)
class Controls:
    audit: Audit
    regression: Regression

    @classmethod
    def of(cls, audit: Audit, rows: Relation | None = None) -> "Controls":
        """On all of an audit's rows, or on some of them."""
        terms, inputs = audit.terms, Inputs(audit, list(audit.terms.layout.columns))
        numeric = {r.column for r in terms.readings if r.kind in ("number", "date")}
        rare_levels = 2 * MOST_RARE_LEVELS // max(len(set(terms.controls) - numeric), 1)
        factors = [
            inputs.control(name, is_number=name in numeric, rare_levels=rare_levels)
            for name in terms.controls
        ]
        ridge = max(_RIDGE, 1e-11 * terms.rows)
        return cls(audit, Regression.of(inputs, dict.fromkeys(factors, ridge), rows))

    def expected_rules(self) -> Relation:
        """The audit's rules, with the adverse rows that the controls alone would give them.

        The groups are in the fit, so that no control takes on what is done to a group.
        """
        audit, engine, terms = self.audit, self.audit.engine, self.audit.terms
        groups = {_membership(g): g for g in terms.groups if len(g.columns) == 1 and g.rows}
        model = self.regression.adding(dict.fromkeys(groups, _IN_GROUP))
        fitted = model.fit(model.start(), tolerance=0.1).coefficients
        design, whole = self.regression.design, self.regression.levels[EVERYONE]
        average = sum(
            fitted[factor] * whole.trials[whole.members(group.mask)].sum() / whole.trials.sum()
            for factor, group in groups.items()
        )
        profiles = engine.table(
            "causes/controls.expected",
            table=self.regression.table,
            blocks=[sql for _, sql in design.blocks],
            lookups=design.lookups(design.vector(fitted | {EVERYONE: fitted[EVERYONE] + average})),
            words=audit.words,
            scale=_SCALE,
        )
        counts = recounter(engine, audit.counts, terms.layout, _SCALE * terms.rows)(profiles)
        return pair_up(engine, terms, counts, ("n", "c"), audit.members)

    def are_controls(self, others: Group, group: Group) -> bool:
        """Whether one group is just the control rows of another."""
        whole = self.regression.levels[EVERYONE]
        return bool((whole.members(others.mask) == whole.controls(group.mask, group.barring)).all())

    def _on(self, sides: Flags) -> Regression:
        """The regression on the rows with some of the group bits."""
        whole = self.regression.levels[EVERYONE]
        table = self.audit.engine.view(
            "causes/controls.two_sides",
            table=self.regression.table,
            group_bits=whole.group_bits[sides].tolist(),
        )
        on_sides = replace(
            whole, trials=whole.trials * sides[:, None], events=whole.events * sides[:, None]
        )
        return replace(self.regression, table=table, levels={EVERYONE: on_sides})

    def adjusted_amount(self, group: Group) -> Estimate | None:
        """Against its control rows. None if too few of those are like it."""
        whole, factor = self.regression.levels[EVERYONE], _membership(group)
        sides = whole.members(group.mask) | whole.controls(group.mask, group.barring)
        model = self._on(sides).adding({factor: _IN_GROUP})
        fit = model.fit(model.start(), tolerance=_TOLERANCE)
        return model.estimates(fit, [{factor: np.ones(1)}])[0]

    def adjusted(self, group: Group, against: Group | None = None) -> Adjusted | None:
        """Against another group, or else its control rows. None if either side has no rows."""
        whole = self.regression.levels[EVERYONE]
        members, others = whole.members(group.mask), whole.controls(group.mask, group.barring)
        if against:
            others = whole.members(against.mask) & ~members
        own, theirs = Tally.of(whole, members, 0), Tally.of(whole, others, 0)
        if not (own.trials and theirs.trials):
            return None
        without = self._on(members | others)
        factor = _membership(group)
        model = without.adding({factor: _IN_GROUP})
        fit = _converged(model)
        log_odds, error = fit.contrast({factor: np.ones(1)})
        z: float | None
        if error and not (own.is_pure or theirs.is_pure):
            z = log_odds / error
        else:  # by the likelihood ratio, which an empty cell does not upset
            gain = fit.log_likelihood - _converged(without).log_likelihood
            z, error = math.sqrt(2 * max(gain, 0)), None
            if z < 0.1 and not _decides_all(fit, own, theirs):
                z = None  # the controls tell who is in the group, so nothing can be told apart
        (harm,) = model.harm(fit, [{factor: np.array([log_odds])}])
        gap = float(harm.sum()) / own.trials
        top, bottom = 1 - own.rate, 1 - own.rate + gap
        if self.audit.terms.roles.errs_by_adverse:
            top, bottom = max(own.rate - gap, 0), own.rate
        return Adjusted(
            *odds_ratio(log_odds, error),
            p=None if z is None else two_sided_p(z),
            gap=round(gap, 5) + 0.0,
            impact_ratio=rounded(top / bottom, 4) if bottom > 0.01 / own.trials else None,
        )


def _membership(group: Group) -> Factor:
    return Factor(2, f"case when (group_bits & {group.mask}) = {group.mask} then 1 else 0 end")


def _decides_all(fit: Fit, *sides: Tally) -> bool:
    """Whether a fit leaves next to none of the doubt about each decision that a single rate would."""
    events, trials = sum(side.events for side in sides), sum(side.trials for side in sides)
    at_one_rate = sum(n * math.log(n / trials) for n in (events, trials - events) if n > 0)
    return fit.log_likelihood >= 0.05 * at_one_rate - 1


def _converged(model: Regression) -> Fit:
    """The second fit takes the curvature afresh, at the optimum, for exact errors."""
    first = model.fit(model.start(), tolerance=_TOLERANCE)
    return model.fit(first.coefficients, tolerance=_TOLERANCE)
