"""The four-fifths rule after controls."""

from collections.abc import Mapping
from dataclasses import replace

from dprevent.causes.adjusted import Controls
from dprevent.findings.impact import rule
from dprevent.findings.impact.strata import Strata
from dprevent.findings.impact.table import ImpactTable
from dprevent.results.causes import Adjusted
from dprevent.results.impact import FourFifths, ImpactLine, Stratum

_IN_QUESTION = ("fail", "doubtful")


def after_controls(
    table: ImpactTable,
    controls: Controls,
    adjusted: Mapping[str, Adjusted | None],
    strata: Strata | None,
) -> ImpactTable:
    """`adjusted` has each group's gap against its control rows, by label."""
    lines = tuple(
        _judged(line, controls, adjusted[line.group]) if line.role == "protected" else line
        for line in table.lines
    )
    under = {line.group for line in lines if line.four_fifths not in ("pass", "explained")}
    pooled = {
        group: replace(own, four_fifths="explained")
        if own.four_fifths in _IN_QUESTION and group not in under
        else own
        for group, own in table.pooled.items()
    }
    by = tuple(_stratum(stratum, controls, strata) for stratum in table.by) if strata else ()
    return ImpactTable(lines, by, pooled)


def _stratum(stratum: Stratum, overall: Controls, strata: Strata) -> Stratum:
    """A stratum gets a fit of its own only where one could clear it."""
    if not any(line.four_fifths in _IN_QUESTION for line in stratum.groups):
        return stratum
    audit = overall.audit
    with audit.engine.scope():
        controls = Controls.of(audit, strata.rows_of(audit.engine, audit.rows, stratum.value))
        groups = {group.label: group for group in audit.terms.groups}
        lines = tuple(
            _judged(line, controls, controls.adjusted(groups[line.group]))
            if line.four_fifths in _IN_QUESTION
            else line
            for line in stratum.groups
        )
    return replace(stratum, groups=lines)


def _judged(line: ImpactLine, controls: Controls, adjusted: Adjusted | None) -> ImpactLine:
    """Against the group that the line compares with if that is a protected one, else its control rows."""
    terms = controls.audit.terms
    groups = {group.label: group for group in terms.groups}
    group, highest = groups[line.group], groups.get(line.compared_with or "")
    if highest and highest != group and not controls.are_controls(highest, group):
        adjusted = controls.adjusted(group, highest)
    if not adjusted or line.level is None or line.selection_rate is None:
        return line
    was_in_question = line.four_fifths in _IN_QUESTION
    is_under = (
        adjusted.impact_ratio is not None
        and adjusted.impact_ratio < terms.settings.impact_threshold
    )
    verdict: FourFifths | None
    if adjusted.p is None:
        verdict = "doubtful" if was_in_question else line.four_fifths
    elif was_in_question and not is_under:
        verdict = "explained"
    else:
        verdict = rule.judge(is_under=is_under, p=adjusted.p, level=line.level)
    return replace(
        line,
        four_fifths=verdict,
        adjusted_ratio=adjusted.impact_ratio,
        adjusted_p=adjusted.p,
        adjusted_compared_rate=round(line.selection_rate + adjusted.gap, 5),
    )
