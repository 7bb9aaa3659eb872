"""The causes of worse amounts: the model's effects that are wide enough, with their shortfall."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from dprevent.amounts.figures import Yardstick, figure
from dprevent.causes.design import Coefficients
from dprevent.causes.effects import together
from dprevent.causes.factors import Floats
from dprevent.causes.find import find_effects
from dprevent.causes.gaps import split_gaps
from dprevent.causes.model import DecisionModel
from dprevent.findings.audit import Audit
from dprevent.findings.standard import CAUSES_LEVEL
from dprevent.model.amounts import Scale
from dprevent.results.amounts import AmountCause
from dprevent.results.causes import Through


@dataclass(frozen=True)
class AmountCauses:
    model: DecisionModel
    causes: tuple[AmountCause, ...]  # the largest shortfall first
    through: Mapping[int, tuple[Through, ...]]  # by group
    harmed: int  # the rows that any of them falls on
    shortfall: float


def find_causes(audit: Audit, yardstick: Yardstick) -> AmountCauses:
    found = find_effects(audit, CAUSES_LEVEL)
    model = found.model
    through = split_gaps(model, list(found.gaps.values()))
    estimates = {
        effect: effect.estimate
        for effect in found.harm
        if effect.estimate and yardstick.is_past(effect.estimate, effect.affected.rate)
    }
    if not estimates:
        return AmountCauses(model, (), through, 0, 0.0)
    parts = [*(effect.coefficients for effect in estimates), together(list(estimates))]
    rows, shortfalls = _shortfalls(model, parts, yardstick.scale)
    causes = [
        AmountCause(
            **vars(yardstick.figures(estimate, effect.affected.rate, float(own.sum()))),
            kind="proxy" if effect.proxy else "direct",
            group=effect.group.label,
            context=effect.context_label,
            proxy=effect.proxy,
            rows=effect.affected.rows,
            shortfall_in_group=figure(own[found.gaps[effect.group.id].members].sum()),
        )
        for (effect, estimate), own in zip(estimates.items(), shortfalls, strict=False)
    ]
    causes.sort(key=lambda one: (-(one.shortfall or 0), one.group, one.context, one.proxy))
    return AmountCauses(
        model, tuple(causes), through, round(rows[-1].sum()), figure(shortfalls[-1].sum())
    )


def _shortfalls(
    model: DecisionModel, effects: Sequence[Coefficients], scale: Scale
) -> tuple[Floats, Floats]:
    """For each effect and each of the group bits, the rows that it falls on and what they lose."""
    design, whole = model.fit.design, model.whole
    rows, change = np.zeros((2, len(effects), len(whole.group_bits)))
    for effect, bits, *sums in model.audit.engine.numbers(
        "amounts/sums.without_effects",
        table=model.regression.table,
        blocks=[sql for _, sql in design.blocks],
        effects=[design.lookups(design.vector(effect)) for effect in effects],
        log=scale.log,
        unit=scale.unit,
    ):
        place = effect, np.searchsorted(whole.group_bits, bits)
        rows[place], change[place] = sums
    per_trial = whole.rows[:, 0] / (whole.trials[:, 0] + 1e-300)  # 1, but for survey weights
    return rows, change * per_trial * (1 if scale.unit < 0 else -1)
