"""The impact table from columns of probabilities: overall, after controls, by stratum and pooled."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from dprevent.engines.base import Engine
from dprevent.findings.impact import rule
from dprevent.findings.impact.strata import Strata
from dprevent.findings.impact.values import read_from
from dprevent.findings.probable.estimating import compared_line, counted_line, is_small
from dprevent.findings.probable.fitting import Fits, fit_units
from dprevent.findings.probable.likeness import PARTS, Likeness
from dprevent.model.terms import Terms
from dprevent.results.estimates import EstimatedLine, EstimatedStratum
from dprevent.results.impact import Role
from dprevent.terms.probabilities import Probabilities

Lines = tuple[EstimatedLine, ...]


@dataclass(frozen=True)
class EstimatedTable:
    overall: Lines
    adjusted: Lines = ()
    pooled: Lines = ()
    by: tuple[EstimatedStratum, ...] = ()


def estimated_table(
    engine: Engine,
    terms: Terms,
    probabilities: Probabilities,
    controls: Sequence[Likeness],
    strata: Strata | None,
) -> EstimatedTable:
    """With controls, the overall lines are only shown, and all the others are after the controls."""
    carried = {name for column in terms.roles.columns.values() for name in read_from(column)}
    rows = probabilities.whole_rows(engine, sorted(carried))
    count = len(probabilities.labels)

    def fitted(likeness: Sequence[Likeness], stratum: str | None = None) -> dict[str, Fits]:
        with engine.scope():
            make = engine.table if likeness or stratum else engine.view
            units = make(
                "findings/probable.rows_as_units",
                rows=rows,
                groups=range(count),
                weighting=terms.roles.weighting,
                stratum=stratum,
                likeness=likeness,
                parts=PARTS,
            )
            return fit_units(engine, units, count)

    def lines(fits: Fits, level: float | None) -> Lines:
        return _lines(fits, probabilities, terms, level)

    level = rule.LEVEL * (1 - rule.POOLED_SHARE - rule.STRATA_SHARE if strata else 1)
    overall = lines(fitted(())[""], None if controls else level)
    adjusted = lines(fitted(controls)[""], level) if controls else ()
    if not strata:
        return EstimatedTable(overall, adjusted)
    pooled = lines(fitted([*controls, Likeness(strata.key)])[""], rule.LEVEL * rule.POOLED_SHARE)
    each, by = fitted(controls, strata.key), []
    for key, value in strata.values.items():
        if fits := each.get(key or ""):
            own = lines(fits, rule.LEVEL * rule.STRATA_SHARE / len(each))
            groups = tuple(line for line in own if line.role == "protected")
            by.append(EstimatedStratum(value, groups, own[len(groups) :]))
    return EstimatedTable(overall, adjusted, pooled, tuple(by))


def _lines(fits: Fits, probabilities: Probabilities, terms: Terms, level: float | None) -> Lines:
    """The protected groups come first. `level` is shared among the pairs that could be compared."""
    labels = probabilities.labels
    protected = len(probabilities.columns) - bool(probabilities.reference)
    candidates = _candidates(fits, probabilities)
    candidates.sort(key=lambda n: -round(float(fits.weighted.rates[n]), 12))
    both = sum(n < protected for n in candidates)
    pairs = max(protected * len(candidates) - both - math.comb(both, 2), 1)
    lines = []
    for n, label in enumerate(labels):
        role: Role = "reference" if label == probabilities.reference else "other"
        line = counted_line(fits, n, label, "protected" if n < protected else role)
        own_level = level / pairs if level and n < protected and n != candidates[0] else None
        against = [
            compared_line(line, fits, (n, other), labels[other], terms.settings, own_level)
            for other in candidates
            if other == candidates[0] or (own_level and other != n)
        ]
        # A highest group that is loosely estimated must not hide a failure against another.
        worse = (one for way in ("fail", "split") for one in against if one.standing == way)
        lines.append(next(worse, against[0]))
    return tuple(lines)


def _candidates(fits: Fits, probabilities: Probabilities) -> list[int]:
    """Whom the groups may be compared with."""
    last = len(probabilities.columns) - 1
    if probabilities.reference:
        return [last]
    if probabilities.has_others and (last == 0 or fits.rows[-1] >= fits.rows.max()):
        return [last + 1]
    return [n for n in range(len(fits.rows)) if not is_small(fits, n)]
