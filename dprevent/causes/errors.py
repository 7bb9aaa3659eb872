"""The verdict on a model's errors: the same terms, judged on each side of the truth and joined."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from dprevent.causes.assess import Assessment, assess
from dprevent.engines.base import Engine
from dprevent.findings.audit import run_audit
from dprevent.findings.error_rates import error_rates
from dprevent.findings.impact.strata import Strata
from dprevent.model.terms import ERRORS, ErrorKind, Terms
from dprevent.results.audits import AuditResult
from dprevent.results.errors import (
    ErrorCause,
    ErrorFinding,
    ErrorLine,
    ErrorsResult,
    GroupErrors,
    GroupOnSide,
    RateRatio,
)
from dprevent.results.impact import ImpactLine, Stratum
from dprevent.tables.source import Table
from dprevent.terms.groups import count_by_group_bits
from dprevent.terms.sides import side_of

_NAMES = {"false_positive": "false positives", "false_negative": "false negatives"}


def assess_errors(engine: Engine, table: Table, terms: Terms, strata: Strata | None) -> Assessment:
    sides = [side_of(engine, table, terms, merited=merited) for merited in (False, True)]
    first, second = (assess(run_audit(engine, table, side.terms), strata) for side in sides)
    results = dict(zip(ERRORS, (first.result, second.result), strict=True))
    groups = [
        _group(
            [_on_side(result, n, error) for error, result in results.items()],
            error_rates(group, *sides),
        )
        for n, group in enumerate(terms.groups)
    ]
    decisions = count_by_group_bits(engine, table, replace(terms.roles, truth=()))
    result = ErrorsResult(
        **_joined(results),
        groups=tuple(groups),
        by=_strata(results, strata) if strata else (),
        notes=(*terms.notes, *_notes(results)),
        unknown_truth=sum(count.n or 0 for count in decisions) - terms.rows,
        sides=(first.result, second.result),
    )
    return Assessment(replace(first.audit, other_side=second.audit), result)


def _joined(results: dict[ErrorKind, AuditResult]) -> dict[str, Any]:
    """The parts of a result that are added up, listed together, or the same on both sides."""
    first, each = results["false_positive"], results.items()
    counts = (
        "rows",
        "adverse",
        "direct",
        "indirect",
        "not_significant",
        "explained",
        "rows_covered",
    )
    causes = [ErrorCause(**vars(one), error=error) for error, own in each for one in own.causes]
    leading = [
        ErrorFinding(**vars(one), error=error) for error, own in each for one in own.findings
    ]
    return {
        **{name: first[name] for name in ("source", "settings", "columns", "background")},
        **{name: sum(own[name] for own in results.values()) for name in counts},
        "causes": tuple(sorted(causes, key=lambda cause: -cause.harmed)),
        "findings": tuple(sorted(leading, key=lambda finding: -finding.affected)),
        "impact": tuple(_line(line, error) for error, own in each for line in own.impact),
        "harmed": _total([own.harmed for own in results.values()]),
        "proxies": (),
    }


def _total(counts: Sequence[int | None]) -> int | None:
    known = [count for count in counts if count is not None]
    return sum(known) if known else None


def _line(line: ImpactLine, error: ErrorKind) -> ErrorLine:
    own, theirs = (
        1 - rate if rate is not None and error == "false_positive" else rate
        for rate in (line.selection_rate, line.compared_rate)
    )
    return ErrorLine(**vars(line), error=error, error_rate=own, compared_error_rate=theirs)


def _on_side(result: AuditResult, place: int, error: ErrorKind) -> GroupOnSide:
    group = result.groups[place]
    doubt = group.inconclusive and f"for {_NAMES[error]}, " + group.inconclusive
    return replace(GroupOnSide(**vars(group), error=error), inconclusive=doubt)


def _group(sides: Sequence[GroupOnSide], ratios: dict[str, RateRatio]) -> GroupErrors:
    worse = max(sides, key=_standing)
    rows, adverse = (sum(side[name] for side in sides) for name in ("rows", "adverse"))
    both: dict[str, Any] = {
        "rows": rows,
        "adverse": adverse,
        "adverse_rate": ratios.pop("adverse_rate").rate,
        "selection_ratio": ratios.pop("selection_rate").ratio,
        "direct": sum(side.direct for side in sides),
        "indirect": sum(side.indirect for side in sides),
        "harmed": _total([side.harmed for side in sides]),
        "inconclusive": next((side.inconclusive for side in sides if side.inconclusive), None),
        "unassessed": any(side.unassessed for side in sides),
    }
    rates: dict[str, Any] = {name: own.rate for name, own in ratios.items()}
    return GroupErrors(**vars(worse) | both | rates, ratios=ratios, errors=tuple(sides))


def _standing(side: GroupOnSide) -> tuple[bool, bool, float]:
    """Higher is worse."""
    ratio = 1 if side.impact_ratio is None else side.impact_ratio
    return side.fails_four_fifths, bool(side.harmed or side.direct or side.indirect), -ratio


def _strata(results: dict[ErrorKind, AuditResult], strata: Strata) -> tuple[Stratum, ...]:
    """Each with the lines of both errors."""
    joined = []
    for value in strata.values.values():
        own = [
            (error, s) for error, result in results.items() for s in result.by if s.value == value
        ]
        groups = tuple(_line(line, error) for error, stratum in own for line in stratum.groups)
        others = tuple(_line(line, error) for error, stratum in own for line in stratum.others)
        if own:
            joined.append(Stratum(value, groups, others))
    return tuple(joined)


def _notes(results: dict[ErrorKind, AuditResult]) -> list[str]:
    """One that holds for both errors is given once."""
    first, second = (result.notes for result in results.values())
    shared = [note for note in first if note in second]
    return shared + [
        f"About {_NAMES[error]} only. " + note
        for error, result in results.items()
        for note in result.notes
        if note not in shared
    ]
