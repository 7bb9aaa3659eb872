"""The whole verdict on a table: its findings, its impact table and its causes."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from dprevent.causes.claims import Scope, claims_of
from dprevent.findings.audit import Audit
from dprevent.findings.impact.strata import Strata
from dprevent.findings.impact.table import ImpactTable, impact_table
from dprevent.findings.standard import CAUSES_LEVEL
from dprevent.findings.summary import summarize
from dprevent.results.audits import AuditResult
from dprevent.results.causes import Cause
from dprevent.text import listed

if TYPE_CHECKING:  # these load numpy, which the papers' count need not wait for
    from dprevent.causes.find import Explanation


@dataclass(frozen=True)
class Assessment:
    audit: Audit  # without what the controls explain, and with each finding's cause
    result: AuditResult
    scopes: Sequence[Scope] = ()  # where each of its causes falls
    explanation: "Explanation | None" = None


def assess(audit: Audit, strata: Strata | None = None) -> Assessment:
    impact = impact_table(audit, strata)
    is_one_decision = audit.terms.adverse in (0, audit.terms.rows)  # as one side of a truth may be
    if audit.terms.settings.all_findings or is_one_decision:
        return Assessment(audit, summarize(audit, impact))
    if impact:
        return _by_model(audit, impact, strata)
    from dprevent.causes.redlining import folded_rules

    folded = folded_rules(audit)
    return _with_causes(audit, None, [where for where, _ in folded], [cause for _, cause in folded])


def _by_model(audit: Audit, impact: ImpactTable, strata: Strata | None) -> Assessment:
    from dprevent.causes.adjusted import Controls
    from dprevent.causes.adjusted_impact import after_controls
    from dprevent.causes.find import explain

    terms, adjusted = audit.terms, {}
    audit.engine.stages.begin("Looking for causes")
    if terms.controls:
        controls = Controls.of(audit)
        adjusted = {group.label: controls.adjusted(group) for group in terms.groups}
        impact = after_controls(impact, controls, adjusted, strata)
        if audit.total():
            audit = audit.given_controls(controls.expected_rules())
    explanation = explain(audit, CAUSES_LEVEL * terms.settings.alarm_share)
    scopes = [
        Scope(
            cause.name,
            e.group,
            e.context,
            (e.proxy_item,) if e.proxy_item else (),
            cause.harmed_in_group,
        )
        for e, cause in zip(explanation.effects, explanation.causes, strict=True)
    ]
    assessed = _with_causes(audit, impact, scopes, explanation.causes)
    groups = tuple(
        replace(
            summary,
            through=explanation.through.get(group.id, ()),
            adjusted=adjusted.get(group.label),
            harmed=explanation.harmed_by_group[group.id],
        )
        for group, summary in zip(terms.groups, assessed.result.groups, strict=True)
    )
    notes = (*assessed.result.notes, *_notes(explanation))
    result = replace(assessed.result, groups=groups, harmed=explanation.harmed, notes=notes)
    return replace(assessed, result=result, explanation=explanation)


def _with_causes(
    audit: Audit, impact: ImpactTable | None, scopes: Sequence[Scope], causes: Sequence[Cause]
) -> Assessment:
    if not causes:
        return Assessment(audit, summarize(audit, impact))
    audit = replace(audit, claims=claims_of(scopes, audit))
    given = dict(
        audit.engine.numbers(
            "findings/summary.by_cause", findings=audit.findings, claims=audit.claims
        )
    )
    counted = tuple(replace(cause, findings=given.get(cause.name, 0)) for cause in causes)
    return Assessment(audit, replace(summarize(audit, impact), causes=counted), scopes)


def _notes(explanation: "Explanation") -> list[str]:
    model, notes = explanation.model, []
    if model.screened_out:
        notes.append(
            f"Causes were looked for in the {len(model.columns)} columns that bear most on the "
            f"decision, and not in {listed(model.screened_out, 5)}."
        )
    if model.giving_away:
        notes.append(
            f"Left out of the search for causes, as giving the decision away: {listed(model.giving_away)}."
        )
    return notes
