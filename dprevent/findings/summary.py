"""Fetch what people read of an audit: counts by group, the leading findings, and doubts."""

import math
from dataclasses import fields, replace
from fractions import Fraction
from typing import Any

from dprevent.engines.base import Relation, Row
from dprevent.errors import flag
from dprevent.findings.audit import Audit
from dprevent.findings.impact.doubts import doubt_about, impact_notes
from dprevent.findings.impact.table import ImpactTable
from dprevent.findings.leading import LEADING, leading_findings
from dprevent.findings.proxies import find_proxies
from dprevent.model.measures import Rate, Rates
from dprevent.model.settings import Settings
from dprevent.model.terms import ERRORS, LEAST_ROWS, Group, Terms
from dprevent.results.audits import AuditResult, Coverage, Finding, GroupSummary
from dprevent.results.impact import Impact
from dprevent.text import counted, show_number


def summarize(audit: Audit, impact: ImpactTable | None) -> AuditResult:
    """Without an impact table, the result goes by findings alone."""
    engine, terms = audit.engine, audit.terms
    tally = audit.tally()
    overall = {
        row.group_id: row
        for row in engine.fetch(
            "findings/summary.overall",
            rules=audit.rules,
            words=audit.words,
            standard=audit.standard,
        )
    }
    leading, covered = leading_findings(audit)
    if outside := terms.background:
        strong = {
            row.group_id
            for row in engine.fetch("findings/background.strong_groups", premises=audit.premises)
        }
        groups = tuple(
            _unseen_group(g, tally.get(g.id), terms, strong=g.id in strong) for g in terms.groups
        )
    else:
        alone = not (impact and terms.settings.default_standard)
        groups = tuple(
            _group(g, overall.get(g.id), tally.get(g.id), terms, measure_alone=alone)
            for g in terms.groups
        )
    notes = terms.notes
    if impact:
        groups = _with_impact(groups, impact, terms.settings)
        named = [group.label for group in terms.groups if group.named]
        notes += tuple(impact_notes(impact, named, terms.settings))
    whole = next(iter(overall.values()), Row(context_n=terms.rows, context_c=terms.adverse))
    return AuditResult(
        source=audit.table.label,
        rows=whole.context_n,
        adverse=whole.context_c,
        direct=sum(row.direct for row in tally.values()),
        indirect=sum(row.indirect for row in tally.values()),
        not_significant=sum(row.uncounted for row in tally.values()),
        explained=sum(row.explained for row in tally.values()),
        groups=groups,
        impact=impact.lines if impact else (),
        by=impact.by if impact else (),
        proxies=tuple(find_proxies(audit)[:LEADING]),
        background=Coverage(outside.covered, outside.unmatched, outside.unmatched_count)
        if outside
        else None,
        findings=tuple(map(_finding, leading)),
        rows_covered=covered,
        settings=resolved_options(terms),
        columns=terms.readings,
        notes=notes,
    )


def all_findings(audit: Audit) -> Relation:
    """Every finding as users read it, with those that are explained."""
    described = audit.engine.view("findings/described", **audit.describing())
    if not audit.other_side:
        return described
    sides = dict(zip(ERRORS, (described, all_findings(audit.other_side)), strict=True))
    return audit.engine.view("findings/summary.of_errors", sides=sides)


def _finding(row: Row) -> Finding:
    finding = Finding(**vars(row))
    return finding if math.isfinite(row.value) else replace(finding, value=None)


def _with_impact(
    groups: tuple[GroupSummary, ...], impact: ImpactTable, settings: Settings
) -> tuple[GroupSummary, ...]:
    lines, completed = impact.of_groups, []
    for group in groups:
        line = lines[group.group]
        figures = {figure.name: getattr(line, figure.name) for figure in fields(Impact)}
        if settings.impact_counts and group.named and not group.inconclusive:
            figures["inconclusive"] = doubt_about(line, settings)
        completed.append(replace(group, **figures, pooled=impact.pooled.get(group.group)))
    return tuple(completed)


def _group(
    group: Group,
    overall: Row | None,
    tally: Row | None,
    terms: Terms,
    *,
    measure_alone: bool = True,
) -> GroupSummary:
    rates = Rates.of(overall) if overall else None
    control = rates.control if rates else Rate(0, 0)
    rate = rates.group.c / rates.group.n if rates and rates.group.n else None
    favoured = 1 - control.c / control.n if control.n else 0
    doubt = _doubt(group, rates, terms.settings, measure_alone=measure_alone)
    return GroupSummary(
        group=group.label,
        rows=overall.group_n if overall else 0,
        adverse=overall.group_c if overall else 0,
        adverse_rate=rate,
        selection_ratio=(1 - rate) / favoured if rate is not None and favoured else None,
        value=terms.settings.measure.value(rates) if rates else None,
        low=overall.low if overall else None,
        high=overall.high if overall else None,
        support=group.support,
        direct=tally.direct if tally else 0,
        indirect=tally.indirect if tally else 0,
        named=group.named,
        inconclusive=doubt,
        unassessed=doubt is not None,
    )


def _unseen_group(group: Group, tally: Row | None, terms: Terms, *, strong: bool) -> GroupSummary:
    """A group that only a background knows."""
    assert terms.background
    doubt = None
    if terms.background.profiles:
        rate = Fraction(terms.adverse, terms.rows)
        sizes = (group.rows, terms.rows, terms.rows - group.rows)
        doubt = _doubt(group, Rates(*(Rate(rate * n, n) for n in sizes)), terms.settings)
    if not strong:
        doubt = (
            "no proxy has beta2 + gamma > 1: nowhere do the group's share and the adverse "
            "rate add up to over 100%, so no bound can be drawn. Use a "
            + flag("background")
            + " with finer areas"
        )
    return replace(
        _group(group, None, tally, terms),
        rows=group.rows if terms.background.profiles else None,
        adverse=None,
        inconclusive=doubt,
        unassessed=doubt is not None,
    )


def _doubt(
    group: Group, rates: Rates | None, settings: Settings, *, measure_alone: bool = True
) -> str | None:
    """Why finding nothing would prove nothing about this group.

    A measure that cannot reach alpha is a reason only if nothing else judges the group.
    """
    if rates is None or group.rows < LEAST_ROWS:
        return (
            f"it has {counted(group.rows, 'row')}, and under {LEAST_ROWS} are too few. "
            "Widen it with " + flag("protected") + " or " + flag("bins")
        )
    measure, alpha = settings.measure, settings.alpha
    own, everyone, control = rates
    most = min(own.n, everyone.c)
    rest = Fraction(everyone.c - most, max(everyone.n - own.n, 1))
    extreme = Rates(Rate(most, own.n), everyone, Rate(rest * control.n, control.n))
    nobody = "there is nobody to compare it with. Choose a narrower group with " + flag("protected")
    if not (measure_alone or control.n):
        return nobody
    if measure_alone and not measure.violated(extreme, alpha):
        reach = measure.value(extreme)
        if own.n == everyone.n or reach is None:
            return nobody
        other = "" if measure.falls else ", or use " + flag("measure") + " selection-ratio"
        return (
            f"its {measure.name} over the whole table cannot pass {reach:.3g}, so cannot "
            f"reach {show_number(float(alpha))}. Change " + flag("alpha") + other
        )
    if settings.min_support:
        low, high = (measure.excess(rates._replace(group=Rate(c, 1)), alpha) for c in (0, 1))
        at_alpha = Fraction(low, low - high) * group.rows if low != high else 0
        if group.support > at_alpha:
            return (
                f"the support of {group.support:,} is more than the {int(at_alpha):,} adverse "
                "rows that it would have at alpha. Lower "
                + flag("min_support")
                + ", or leave it out"
            )
    return None


def resolved_options(terms: Terms) -> dict[str, Any]:
    """The terms as options, which give the same audit again."""
    settings = terms.settings
    return settings.as_options() | {
        "adverse": [match.label for match in terms.roles.adverse],
        "truth": [match.label for match in terms.roles.truth],
        "reference": [match.label for match in terms.roles.reference],
        "exclude": [match.label for match in terms.roles.exclude],
        "context": terms.with_role("context"),
        "bins": [f"{r.column}={','.join(r.cuts)}" for r in terms.readings if r.cuts],
        "categorical": sorted(
            {*settings.categorical, *(r.column for r in terms.readings if r.kind == "code")}
        ),
        "missing": sorted(
            {*settings.missing, *(f"{r.column}={m}" for r in terms.readings for m in r.markers)}
        ),
        "max_context": terms.layout.max_length,
    }
