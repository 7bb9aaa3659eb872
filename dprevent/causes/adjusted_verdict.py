"""The four-fifths rule after controls."""

from dataclasses import replace

from dprevent.causes.adjusted import Controls
from dprevent.results.audits import AuditResult


def after_controls(result: AuditResult, controls: Controls) -> AuditResult:
    pairs = zip(controls.audit.terms.groups, result.groups, strict=True)
    return replace(
        result, groups=tuple(replace(s, adjusted=controls.adjusted(g)) for g, s in pairs)
    )
