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
    levels = sum_levels(model.audit.engine, model.regression.table, blocks)
    effects = []
    for suspect, z in model.suspects.items():
        factor, only_group = suspect.factor, np.eye(2)[GROUP_TERM]
        log_odds, error = model.fit.contrast({factor: only_group})
        own, controls = (
            Tally.of(levels[factor], slice(None), level) for level in (GROUP_LEVEL, CONTROL_LEVEL)
        )
        if own.is_pure or controls.is_pure:
            error = None
        effects.append(
            Effect(
                group=suspect.group,
                context=suspect.context,
                proxy="",
                proxy_item=None,
                coefficients={factor: log_odds * only_group},
                log_odds=log_odds,
                error=error,
                z=log_odds / error if error else z,
                affected=own,
                compared=controls,
            )
        )
    return [effect for effect in effects if effect.log_odds > 0]
