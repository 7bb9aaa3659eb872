"""Search for direct causes: add the groups that fare worse than the model expects, where they do.

Each round scores every group in every short context, gives the best an exact score test, adds
those that pass, fits again, and drops what that made needless.
"""

import itertools
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from statistics import NormalDist

import numpy as np

from dprevent.causes.factors import EVERYONE, Floats
from dprevent.causes.regression import Fit, Regression
from dprevent.causes.suspects import BOTH_TERMS, CONTEXT_ALONE, GROUP_TERM, Suspect
from dprevent.engines.base import Relation, Row
from dprevent.findings.audit import Audit
from dprevent.model.columns import Match

LONGEST_CONTEXT = 2
MOST_TERMS = 12
_MOST_ROUNDS = 8
_FETCHED, _TESTED = 60, 12  # guesses of each length that come back, and of all that are tested
_CLOSE = 0.01  # the tolerance of the last fit
_INDEPENDENT = 0.8  # how much of its z a suspect must keep beside another, to join in one round


@dataclass(frozen=True)
class Found:
    model: Regression  # with the terms of the suspects
    fit: Fit
    z: Mapping[Suspect, float]  # of each suspect that is left


@dataclass(frozen=True)
class _Guess:
    suspect: Suspect
    merit: float
    skew: float
    dispersion: float = 1.0  # with least squares, the variance of the residuals that it rests on


class Search:
    def __init__(self, audit: Audit, base: Regression, level: float, tests: Mapping[int, int]):
        """Contexts of length j share `level` / 2^(j + 1) among their `tests`, as findings do."""
        self._audit, self._base = audit, base
        # The score test makes up for a fit that has not quite ended, and a large table's z are large.
        self._rough = max(1.0, audit.terms.rows / 10_000)
        self._longest = min(LONGEST_CONTEXT, audit.terms.layout.max_length)
        self._thresholds = [
            -NormalDist().inv_cdf(level / 2 ** (length + 1) / tests.get(length, 1))
            for length in range(LONGEST_CONTEXT + 1)
        ]
        self._items, self._item_table, self._item_blocks = self._number_items()

    def run(self) -> Found:
        found = Found(self._base, self._base.fit(self._base.start(), tolerance=self._rough), {})
        tried = {frozenset[Suspect]()}
        for _ in range(_MOST_ROUNDS):
            if not (grown := self._grown(found)):
                break
            found = self._pruned(grown)
            if len(grown.z) >= MOST_TERMS or frozenset(found.z) in tried:
                break
            tried.add(frozenset(found.z))
        if self._base.least_squares:  # whose every fit is exact
            return found
        return replace(found, fit=found.model.fit(found.fit.coefficients, tolerance=_CLOSE))

    def _threshold(self, suspect: Suspect) -> float:
        return self._thresholds[len(suspect.context)]

    def _with(self, suspects: Sequence[Suspect]) -> Regression:
        return self._base.adding({suspect.factor: BOTH_TERMS for suspect in suspects})

    def _number_items(self) -> tuple[list[tuple[Match, ...]], Relation, list[int]]:
        """Each number's item, the table of the items that each code has, and the blocks with any."""
        items: list[tuple[Match, ...]] = [()]
        rows = []
        for block, sql in self._base.design.blocks:
            if EVERYONE in block.factors:
                rows += [(sql.id, code, 0) for code in range(block.codes)]
            for factor in (f for f in block.factors if f in self._base.design.features):
                rows += [
                    (sql.id, code, len(items) + level - 1)
                    for code, level in enumerate(block.levels_of(factor).tolist())
                    if 0 < level <= len(factor.items)
                ]
                items += [(item,) for item in factor.items]
        columns = {"block": "integer", "code": "integer", "item": "integer"}
        return items, self._audit.engine.load(columns, rows), sorted({row[0] for row in rows})

    def _guesses(self, found: Found) -> list[_Guess]:
        """The very best, and then the best that share no item, which may be other causes."""
        terms, design = self._audit.terms, found.model.design
        rows = self._audit.engine.fetch(
            "causes/context_sums",
            table=found.model.table,
            blocks=[sql for _, sql in design.blocks],
            lookups=design.lookups(found.fit.vector),
            pairs=list(itertools.combinations_with_replacement(self._item_blocks, 2)),
            items=self._item_table,
            members=self._audit.members,
            longest=self._longest,
            least_squares=found.model.least_squares,
            dispersion=found.model.dispersion(found.fit),
            support_is_adverse=self._audit.standard.support_is_adverse and not terms.roles.scale,
            least_rate=float(terms.settings.min_confidence),
            most=_FETCHED,
        )
        rows.sort(key=lambda row: (row.size, row.standing))
        guesses = [g for g in map(self._guess, rows) if g.suspect not in found.z]
        guesses.sort(key=lambda guess: -guess.merit)
        # A group that a column nearly gives away scores too low here, so the overall ones go in.
        overall = [guess for guess in guesses if not guess.suspect.context][:2]
        chosen = [*overall, *[guess for guess in guesses if guess not in overall][:4]]
        for guess in guesses:
            taken = {item for one in chosen for item in one.suspect.context}
            promising = guess.merit > -(self._threshold(guess.suspect) ** 2) / 2
            if guess not in chosen and promising and taken.isdisjoint(guess.suspect.context):
                chosen.append(guess)
        return chosen[:_TESTED]

    def _guess(self, row: Row) -> _Guess:
        terms = self._audit.terms
        context = sorted(
            self._items[row.first_item] + self._items[row.second_item],
            key=lambda item: (item.column.lower(), item.column),
        )
        suspect = Suspect(terms.groups[row.group_id], tuple(context), terms.layout)
        if self._base.least_squares:
            merit = round(row.z**2 - self._threshold(suspect) ** 2, 4)
            return _Guess(suspect, merit, 0.0, row.dispersion)
        share = row.group_weight / (row.group_weight + row.control_weight)
        variance = max(row.group_weight * (1 - share), 1e-12)
        skew = (row.group_skew * (1 - share) ** 3 - row.control_skew * share**3) / variance
        z = _tail_z(row.z * math.sqrt(variance), variance, skew)
        return _Guess(suspect, round(z**2 - self._threshold(suspect) ** 2, 4), skew)

    def _grown(self, found: Found) -> Found | None:
        """With the suspects that pass an exact score test, given the model and each other."""
        if not (guesses := self._guesses(found)):
            return None
        wide = self._with([*found.z, *(guess.suspect for guess in guesses)])
        at = wide.evaluate(wide.design.vector(found.fit.coefficients))
        places = {guess: wide.design.places[guess.suspect.factor] for guess in guesses}
        kept = np.concatenate([wide.design.places[f] for f in found.model.design.places])
        scores, curvature = _given(at.gradient, at.curvature, kept)
        added: dict[Suspect, float] = {}
        alone = {guess: _score_z(scores, curvature, places[guess], guess) for guess in guesses}
        while places and len(found.z) + len(added) < MOST_TERMS:
            z = {guess: _score_z(scores, curvature, places[guess], guess) for guess in places}
            best = max(z, key=lambda g: round(z[g] ** 2 - self._threshold(g.suspect) ** 2, 3))
            if z[best] < self._threshold(best.suspect):
                break
            if z[best] < _INDEPENDENT * alone[best]:
                del places[best]
                continue
            added[best.suspect] = z[best]
            scores, curvature = _given(scores, curvature, places.pop(best))
        if not added:
            return None
        model = self._with([*found.z, *added])
        own = np.concatenate([wide.design.places[factor] for factor in model.design.places])
        start = Fit(
            model.design,
            at.vector[own],
            at.log_likelihood,
            at.gradient[own],
            at.curvature[np.ix_(own, own)],
        )
        return Found(model, model.fit(start, tolerance=self._rough), {**found.z, **added})

    def _pruned(self, found: Found) -> Found:
        """Without the suspects that the others make needless, the weakest first."""
        needed: set[Suspect] = set()
        # With least squares a lone suspect is tested again too, since only this test is robust.
        while len(found.z) > (0 if found.model.least_squares else 1):
            margins = {
                s: z - self._threshold(s) for s, z in _wald_z(found).items() if s not in needed
            }
            weakest = min(margins, key=lambda suspect: round(margins[suspect], 4), default=None)
            if weakest is None or margins[weakest] >= 0:
                break
            if self._is_needed(found, weakest):
                needed.add(weakest)
                continue
            left = {suspect: z for suspect, z in found.z.items() if suspect != weakest}
            model = self._with(list(left))
            found = Found(model, model.fit(found.fit.coefficients, tolerance=self._rough), left)
        return found

    def _is_needed(self, found: Found, suspect: Suspect) -> bool:
        """By the likelihood ratio. Wald's test is too weak for a large effect, or an empty cell."""
        if found.model.least_squares or found.fit.coefficients[suspect.factor][GROUP_TERM] < 1:
            return False
        terms = {one.factor: CONTEXT_ALONE if one == suspect else BOTH_TERMS for one in found.z}
        without = self._base.adding(terms).fit(found.fit.coefficients, tolerance=self._rough)
        ratio = 2 * (found.fit.log_likelihood - without.log_likelihood)
        return ratio >= self._threshold(suspect) ** 2


def _wald_z(found: Found) -> dict[Suspect, float]:
    """Of each suspect's group term."""
    fit = found.fit
    if found.model.least_squares:
        estimates = found.model.estimates(fit, [suspect.group_term for suspect in found.z])
        return {s: e.robust_z if e else 0.0 for s, e in zip(found.z, estimates, strict=True)}
    places = {suspect: fit.design.places[suspect.factor][GROUP_TERM] for suspect in found.z}
    return {
        s: float(fit.vector[at] / math.sqrt(fit.covariance[at, at])) for s, at in places.items()
    }


def _given(scores: Floats, curvature: Floats, places: np.ndarray) -> tuple[Floats, Floats]:
    """The scores and curvature that are left once the coefficients at these places are fitted."""
    follows = np.linalg.solve(curvature[np.ix_(places, places)], curvature[places]).T
    return scores - follows @ scores[places], curvature - follows @ curvature[places]


def _score_z(scores: Floats, curvature: Floats, places: np.ndarray, guess: _Guess) -> float:
    """Of a suspect's group term, given its context term."""
    scores, curvature = _given(scores[places], curvature[np.ix_(places, places)], np.arange(1))
    variance = curvature[GROUP_TERM, GROUP_TERM] * guess.dispersion
    return _tail_z(scores[GROUP_TERM], variance, guess.skew)


def _tail_z(score: float, variance: float, skew: float) -> float:
    """The z with the same upper tail as a score. `skew` is its third cumulant over its variance.

    Rare decisions give a long tail, in which the usual z would raise false alarms. There the score is
    taken as a scaled Poisson count, and z is the root of its deviance.
    """
    if score <= 0 or variance <= 0:
        return 0.0
    excess = min(skew, 1.0) * score / variance
    if excess < 1e-3:
        return float(score / math.sqrt(variance))
    deviance = 2 * ((1 + excess) * math.log1p(excess) - excess)
    return float(score / math.sqrt(variance) * math.sqrt(deviance) / excess)
