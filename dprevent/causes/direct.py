"""The direct causes of a model: a group that fares worse than its like, within some context."""

import numpy as np

from dprevent.causes.effects import Effect, Tally
from dprevent.causes.levels import sum_levels
from dprevent.causes.model import DecisionModel
from dprevent.causes.suspects import CONTROL_LEVEL, GROUP_LEVEL, GROUP_TERM


def direct_effects(model: DecisionModel) -> list[Effect]:
    if not model.suspects:
        return []
    blocks = [(block, sql) for block, sql in model.fit.design.blocks if not sql.stored]
    regression = model.regression
    levels = sum_levels(
        regression.engine, regression.table, blocks, of_scores=regression.least_squares
    )
    estimates = regression.estimates(model.fit, [suspect.group_term for suspect in model.suspects])
    effects = []
    for (suspect, z), estimate in zip(model.suspects.items(), estimates, strict=True):
        factor, only_group = suspect.factor, np.eye(2)[GROUP_TERM]
        log_odds, error = model.fit.contrast({factor: only_group})
        own, controls = (
            Tally.of(levels[factor], slice(None), level) for level in (GROUP_LEVEL, CONTROL_LEVEL)
        )
        if own.is_pure or controls.is_pure:
            error = None
        if estimate:
            z = estimate.robust_z
        elif error:
            z = log_odds / error
        effects.append(
            Effect(
                group=suspect.group,
                context=suspect.context,
                proxy="",
                proxy_item=None,
                coefficients={factor: log_odds * only_group},
                log_odds=log_odds,
                error=error,
                z=z,
                affected=own,
                compared=controls,
                estimate=estimate,
            )
        )
    return [effect for effect in effects if effect.log_odds > 0]
