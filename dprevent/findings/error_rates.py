"""A group's false-positive rate, false-negative rate and precision, against its control rows'."""

import math
from collections.abc import Sequence

from dprevent.findings.impact.tally import Tally
from dprevent.findings.standard import counts_taken_from
from dprevent.model.intervals import Z_95
from dprevent.model.terms import Group
from dprevent.results.errors import RateRatio
from dprevent.terms.sides import Side


def error_rates(group: Group, unmerited: Side, merited: Side) -> dict[str, RateRatio]:
    """By the name of each rate. The first two take no notice of the truth."""
    without_merit, with_merit = _split(group, unmerited), _split(group, merited)
    whole = [one + other for one, other in zip(without_merit, with_merit, strict=True)]
    return {
        "adverse_rate": _compared(whole),
        "selection_rate": _compared([tally.turned for tally in whole]),
        "false_positive_rate": _compared(without_merit),
        "false_negative_rate": _compared([tally.turned for tally in with_merit]),
        "precision": _compared(list(map(_refused, without_merit, with_merit))),
    }


def _split(group: Group, side: Side) -> tuple[Tally, Tally]:
    """The group's rows, and its control rows."""
    summed = counts_taken_from(side.terms.roles.counts).values()
    own = control = Tally()
    for count in side.counts:
        tally = Tally(*(getattr(count, name) for name in summed))
        if count.group_bits & group.mask == group.mask:
            own += tally
        elif not count.group_bits & group.barring:
            control += tally
    return own, control


def _refused(unmerited: Tally, merited: Tally) -> Tally:
    """The adverse decisions, with the right ones counted. Their weights vary as their side's do."""
    squares = sum(
        side.squared_weight * side.adverse_weight / side.weight
        for side in (unmerited, merited)
        if side.weight
    )
    rows, weight = (
        unmerited.adverse + merited.adverse,
        unmerited.adverse_weight + merited.adverse_weight,
    )
    return Tally(rows, merited.adverse, weight, merited.adverse_weight, squares)


def _compared(tallies: Sequence[Tally]) -> RateRatio:
    """The share that is counted as `adverse`, in a group and in its control rows."""
    own, control = tallies
    rate, control_rate = (t.adverse_weight / t.weight if t.weight else None for t in tallies)
    if rate is None or control_rate is None or not (rate or control_rate):
        return RateRatio(own.rows, rate, control_rate, None, None, None)
    ratio = rate / control_rate if control_rate else None
    return RateRatio(own.rows, rate, control_rate, ratio, *_katz(own, control))


def _katz(own: Tally, control: Tally) -> tuple[float, float]:
    """The twin of `risk_ratio` in model/intervals.py."""
    cells = (*own.effective, *control.effective)
    half = 0.5 if min(cells) == 0 else 0
    b, a, d, c = (cell + half for cell in cells)
    reach = math.exp(Z_95 * math.sqrt(b / a / (a + b) + d / c / (c + d)))
    ratio = a / (a + b) / (c / (c + d))
    return ratio / reach, ratio * reach
