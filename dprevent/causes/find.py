"""From an audit to its causes: fit the model, and keep the effects that matter."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from dprevent.causes.direct import direct_effects
from dprevent.causes.effects import Effect, odds_ratio, together, two_sided_p
from dprevent.causes.factors import Floats
from dprevent.causes.gaps import Gap, split_gaps
from dprevent.causes.model import DecisionModel
from dprevent.causes.stand_ins import StandIn, find_stand_ins
from dprevent.findings.audit import Audit
from dprevent.model.columns import Match
from dprevent.results.causes import Cause, Through

_LEAST_CARRIED = 0.2  # of a group's gap, by the values of one column that stand in for it


@dataclass(frozen=True)
class Explanation:
    model: DecisionModel
    effects: Sequence[Effect]  # those that harm most people first
    causes: Sequence[Cause]  # the same, as users read them
    through: Mapping[int, tuple[Through, ...]]  # by group
    harmed: int  # by any of them, each person once
    harmed_by_group: Mapping[int, int]


@dataclass(frozen=True)
class Effects:
    """Those that are beyond chance, whether or not they are large enough to matter."""

    model: DecisionModel
    gaps: Mapping[int, Gap]  # by group
    harm: Mapping[Effect, Floats]  # what each adds, in trials, for each of the group bits


def find_effects(audit: Audit, level: float) -> Effects:
    """`level` is how often a table of random decisions may be given a cause."""
    terms = audit.terms
    model = DecisionModel.of(audit, level)  # whose three lengths of context leave an eighth over
    gaps = {group.id: Gap.of(model, group) for group in terms.groups}
    stand_ins = find_stand_ins(model, _redlined(audit), level / 8)
    direct = direct_effects(model)
    candidates = [*direct, *(one.effect for one in stand_ins)]
    harm = dict(zip(candidates, model.harm([e.coefficients for e in candidates]), strict=True))
    return Effects(model, gaps, {e: harm[e] for e in [*direct, *_proxies(stand_ins, harm, gaps)]})


def explain(audit: Audit, level: float) -> Explanation:
    found = find_effects(audit, level)
    model, gaps, harm = found.model, found.gaps, found.harm
    effects = [e for e in harm if e.matters(float(harm[e].sum()), audit.terms.settings)]
    whole = model.whole
    per_trial = whole.adverse[:, 0] / (whole.events[:, 0] + 1e-300)  # 1, but for survey weights
    effects.sort(
        key=lambda e: (-round(float(harm[e] @ per_trial), 1), e.group.id, e.context_label, e.proxy)
    )
    if len(effects) > 1:
        overall = model.harm([together(effects)])[0] * per_trial
    else:
        overall = sum((harm[effect] for effect in effects), start=0 * per_trial) * per_trial
    return Explanation(
        model,
        effects,
        [
            _cause(e, float(harm[e].sum()), float(gaps[e.group.id].members @ (harm[e] * per_trial)))
            for e in effects
        ],
        split_gaps(model, list(gaps.values())),
        round(overall.sum()),
        {group_id: round(overall[gap.members].sum()) for group_id, gap in gaps.items()},
    )


def _redlined(audit: Audit) -> set[tuple[int, Match]]:
    layout = audit.terms.layout
    found = audit.engine.numbers(
        "causes/redlining.single_items", findings=audit.findings, words=audit.words
    )
    redlined = {(group_id, layout.only_item(bits)) for group_id, *bits in found}
    if not audit.terms.roles.scale:
        return redlined
    # The low end of any number that pay rises with is under the mean, so that shows nothing.
    numbers = {one.column for one in audit.terms.readings if one.kind in ("number", "date")}
    return {(group_id, item) for group_id, item in redlined if item.column not in numbers}


def _proxies(
    stand_ins: Sequence[StandIn], harm: Mapping[Effect, Floats], gaps: Mapping[int, Gap]
) -> list[Effect]:
    """Each value once, for the widest group that it stands in for."""
    carried: dict[tuple[int, str], float] = defaultdict(float)
    for one in stand_ins:
        carried[one.effect.group.id, one.column] += gaps[one.effect.group.id].between(
            harm[one.effect]
        )

    def rank(one: StandIn) -> tuple[int, float, int]:
        group = one.effect.group
        return (
            len(group.columns),
            -round(float(harm[one.effect] @ gaps[group.id].members), 1),
            group.id,
        )

    chosen: dict[tuple[str, Match | None], Effect] = {}
    for one in sorted(stand_ins, key=rank):
        gap = gaps[one.effect.group.id]
        if one.is_certain or (
            gap.is_real and carried[gap.group.id, one.column] >= _LEAST_CARRIED * gap.size
        ):
            chosen.setdefault((one.column, one.effect.proxy_item), one.effect)
    return list(chosen.values())


def _cause(effect: Effect, harmed_trials: float, harmed_in_group: float) -> Cause:
    own = effect.affected
    share_harmed = min(1.0, harmed_trials / own.events)
    ratio, low, high = odds_ratio(effect.log_odds, effect.error)
    return Cause(
        kind="proxy" if effect.proxy else "direct",
        group=effect.group.label,
        context=effect.context_label,
        proxy=effect.proxy,
        rows=own.rows,
        adverse=own.adverse,
        expected=round(own.adverse * (1 - share_harmed), 1),
        harmed=round(own.adverse * share_harmed),
        harmed_in_group=min(round(harmed_in_group), round(own.adverse * share_harmed)),
        rate=round(own.rate, 6),
        expected_rate=round(own.rate * (1 - share_harmed), 4),
        control_rate=round(effect.compared.rate, 6),
        odds_ratio=ratio,
        low=low,
        high=high,
        p=two_sided_p(effect.z),
    )
