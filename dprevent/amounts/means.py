"""The table of means: each group against its control rows, overall, in each stratum, and pooled."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from dprevent.amounts.figures import Yardstick, figure
from dprevent.amounts.sides import Pair, Side, gap_in, is_comparable, pooled_spread, sum_amounts
from dprevent.causes.adjusted import Controls
from dprevent.causes.least_squares import Estimate
from dprevent.findings.audit import Audit
from dprevent.findings.impact import rule
from dprevent.findings.impact.strata import Strata
from dprevent.model.terms import Group
from dprevent.results.amounts import AmountGap, AmountLine, AmountStratum, PooledGap

_IN_QUESTION = ("fail", "doubtful")
Pairs = Mapping[Group, Pair]


@dataclass(frozen=True)
class Means:
    lines: Mapping[Group, AmountLine]  # over the whole table
    by: tuple[AmountStratum, ...]
    pooled: Mapping[Group, PooledGap]


def table_of_means(audit: Audit, yardstick: Yardstick, strata: Strata | None) -> Means:
    """Its tests share their level as those of the four-fifths rule do."""
    groups = audit.terms.groups
    whole, in_strata = sum_amounts(audit, strata)
    overall = {group: whole.pair(group) for group in groups}
    levels = _levels(1 - rule.POOLED_SHARE - rule.STRATA_SHARE if strata else 1, [overall])
    lines = {g: _line(g, overall[g], yardstick, levels[len(g.columns) > 1]) for g in groups}
    if audit.terms.controls:
        lines |= _after_controls(Controls.of(audit), lines, overall, yardstick)
    if not strata:
        return Means(lines, (), {})

    each = {value: {g: sums.pair(g) for g in groups} for value, sums in in_strata.items()}
    levels, by = _levels(rule.STRATA_SHARE, each.values()), []
    for value, pairs in each.items():
        own = {g: _line(g, pairs[g], yardstick, levels[len(g.columns) > 1]) for g in groups}
        in_question = {g: line for g, line in own.items() if line.outcome in _IN_QUESTION}
        if audit.terms.controls and in_question:  # only then could a fit of its own clear it
            with audit.engine.scope():
                controls = Controls.of(audit, strata.rows_of(audit.engine, audit.rows, value))
                own |= _after_controls(controls, in_question, pairs, yardstick)
        by.append(AmountStratum(value, tuple(own.values())))

    levels, pooled = _levels(rule.POOLED_SHARE, [overall]), {}
    for group, line in lines.items():
        if usable := [pairs[group] for pairs in each.values() if is_comparable(pairs[group])]:
            found = _pooled(usable, yardstick, levels[len(group.columns) > 1])
            is_cleared = line.adjusted and line.outcome in ("pass", "explained")
            if is_cleared and found.outcome in _IN_QUESTION:
                found = replace(found, outcome="explained")
            pooled[group] = found
    return Means(lines, tuple(by), pooled)


def _levels(share: float, scopes: Iterable[Pairs]) -> dict[bool, float]:
    """By "is it a combination?". Two groups that are each other's control rows make one test."""
    tests: Counter[bool] = Counter()
    for pairs in scopes:
        distinct = {
            (len(g.columns) > 1, frozenset(p)) for g, p in pairs.items() if is_comparable(p)
        }
        tests.update(is_combination for is_combination, _ in distinct)
    return rule.levels(rule.LEVEL * share, tests)


def _figures(estimate: Estimate, own: Side, yardstick: Yardstick) -> AmountGap:
    shortfall = yardstick.scale.shortfall(yardstick.gap(estimate), own.rows, own.mean)
    return yardstick.figures(estimate, own.score, shortfall)


def _line(group: Group, pair: Pair, yardstick: Yardstick, level: float) -> AmountLine:
    scale, (own, theirs) = yardstick.scale, pair
    means = [figure(side.mean) if side.weight else None for side in pair]
    geometric = [
        figure(math.exp(scale.level(side.score))) if scale.log and side.weight else None
        for side in pair
    ]
    line = AmountLine(
        group=group.label,
        rows=round(own.rows),
        mean=means[0],
        control_rows=round(theirs.rows),
        control_mean=means[1],
        geometric_mean=geometric[0],
        control_geometric_mean=geometric[1],
        level=level,
    )
    if not is_comparable(pair):
        return line
    estimate, spread = gap_in([pair]), pooled_spread(pair)
    in_spreads = figure(yardstick.gap(estimate) / abs(scale.unit) / spread) if spread else None
    return replace(
        line,
        **vars(_figures(estimate, own, yardstick)),
        standardized_gap=in_spreads,
        outcome=yardstick.outcome(estimate, own.score, level),
    )


def _after_controls(
    controls: Controls, lines: Mapping[Group, AmountLine], pairs: Pairs, yardstick: Yardstick
) -> dict[Group, AmountLine]:
    judged = {}
    for group, line in lines.items():
        if not is_comparable(pairs[group]):
            continue
        own, was_in_question = pairs[group][0], line.outcome in _IN_QUESTION
        if estimate := controls.adjusted_amount(group):
            outcome = yardstick.outcome(estimate, own.score, line.level)
            if was_in_question and outcome == "pass":
                outcome = "explained"
            adjusted = _figures(estimate, own, yardstick)
            judged[group] = replace(line, adjusted=adjusted, outcome=outcome)
        else:  # the controls tell who is in the group, so nothing can be told apart
            unsettled = "doubtful" if was_in_question else line.outcome
            judged[group] = replace(line, adjusted=AmountGap(), outcome=unsettled)
    return judged


def _pooled(pairs: Sequence[Pair], yardstick: Yardstick, level: float) -> PooledGap:
    own = Side(*map(sum, zip(*(vars(side).values() for side, _ in pairs), strict=True)))
    estimate = gap_in(pairs)
    return PooledGap(
        **vars(_figures(estimate, own, yardstick)),
        outcome=yardstick.outcome(estimate, own.score, level),
    )
