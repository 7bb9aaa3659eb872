"""The values that stand in for a group, and raise the adverse rate of everyone who has them."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from dprevent.causes.effects import Effect, Tally
from dprevent.causes.factors import Factor
from dprevent.causes.levels import Flags
from dprevent.causes.model import DecisionModel
from dprevent.model.columns import Match
from dprevent.model.terms import LEAST_ROWS, Group
from dprevent.text import counted

_LEANS = 1.5  # how much commoner in the group than in its controls a redlined value must be
_LEANS_AT_ALL = 1.1  # the same, in a column that has no legitimate bearing
_LEAST_LEANING_Z = 3.0


@dataclass(frozen=True)
class StandIn:
    effect: Effect
    column: str
    is_certain: bool  # redlined, or named by the user: it need not carry much of the gap


def find_stand_ins(
    model: DecisionModel, redlined: Collection[tuple[int, Match]], level: float
) -> list[StandIn]:
    """`redlined` has each group's id with the items that are the proxy of a redlining rule."""
    terms = model.audit.terms
    found = [
        stand_in
        for factor in model.columns
        if factor.column not in terms.controls
        for group in terms.groups
        if group.rows >= LEAST_ROWS
        for stand_in in _in_column(model, factor, group, redlined)
    ]
    threshold = -NormalDist().inv_cdf(level / max(len({s.effect.proxy for s in found}), 1))
    return [one for one in found if one.effect.z >= threshold and one.effect.log_odds > 0]


def _in_column(
    model: DecisionModel, factor: Factor, group: Group, redlined: Collection[tuple[int, Match]]
) -> Iterator[StandIn]:
    sums, named = model.regression.levels[factor], factor.column in model.audit.terms.illegitimate
    members, controls = sums.members(group.mask), sums.controls(group.mask, group.barring)
    own, theirs, everyone = (
        sums.trials[rows].sum(axis=0) for rows in (members, controls, slice(None))
    )
    if not (own.sum() and theirs.sum()):
        return
    own_share, their_share = own / own.sum(), theirs / theirs.sum()
    mostly_group = own > everyone * max(0.5, 2 * own.sum() / everyone.sum() - 1e-9)
    is_redlined = np.zeros(factor.levels, dtype=bool)
    is_redlined[1 : 1 + len(factor.items)] = [(group.id, i) in redlined for i in factor.items]
    certain = is_redlined & (own_share > _LEANS * their_share)
    if named:
        certain |= own_share > _LEANS_AT_ALL * their_share
    standing_in = certain | mostly_group
    standing_in[0] = False  # empty cells, and values too rare to tell apart
    baseline = ~standing_in
    if not theirs[baseline].sum():
        return
    features = model.fit.design.features[factor]
    for item, levels in _parts(factor, standing_in):
        leaning = Tally(0, 0, own.sum(), own[levels].sum()).z_against(
            Tally(0, 0, theirs.sum(), theirs[levels].sum())
        )
        if leaning < _LEAST_LEANING_Z:
            continue
        contrast = features.mean(sums, members | ~members, levels) - features.mean(
            sums, controls, baseline
        )
        log_odds, error = model.fit.contrast({factor: contrast})
        having, lacking = (Tally.of(sums, slice(None), part) for part in (levels, baseline))
        if having.is_pure or lacking.is_pure:
            error = None
        z = log_odds / error if error else having.z_against(lacking)
        (estimate,) = model.regression.estimates(model.fit, [{factor: contrast}])
        if sums.of_scores:
            z = estimate.robust_z if estimate else 0.0
        effect = Effect(
            group=group,
            context=(),
            proxy=item.label
            if item
            else f"{factor.column} ({counted(int(levels.sum()), 'rare value')})",
            proxy_item=item,
            coefficients={factor: log_odds * features.step_of(levels)},
            log_odds=log_odds,
            error=error,
            z=z,
            affected=having,
            compared=lacking,
            estimate=estimate,
        )
        yield StandIn(effect, factor.column, bool(certain[levels].any()))


def _parts(factor: Factor, levels: Flags) -> Iterator[tuple[Match | None, Flags]]:
    """Each item among these levels by itself, and then all the rare values together."""
    numbers = np.arange(factor.levels)
    for level, item in enumerate(factor.items, 1):
        if levels[level]:
            yield item, numbers == level
    if (rare := levels & (numbers > len(factor.items))).any():
        yield None, rare
