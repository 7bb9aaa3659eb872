"""The whole verdict on an amount: its table of means, and its causes."""

from typing import Any

from dprevent.amounts.causes import find_causes
from dprevent.amounts.figures import Yardstick
from dprevent.amounts.means import table_of_means
from dprevent.errors import flag
from dprevent.findings.audit import Audit
from dprevent.findings.impact.rule import USUAL_LEVEL
from dprevent.findings.impact.strata import Strata
from dprevent.findings.summary import resolved_options
from dprevent.model.amounts import Scale
from dprevent.model.terms import LEAST_ROWS, Terms
from dprevent.results.amounts import AmountGroup, AmountLine, AmountResult
from dprevent.text import counted, listed

_OF_DECISIONS = ("adverse", "min_confidence", "all_findings", "p")


def assess_amounts(audit: Audit, threshold: float, strata: Strata | None) -> AmountResult:
    terms, scale = audit.terms, audit.terms.roles.scale
    assert scale
    yardstick = Yardstick(scale, threshold)
    audit.engine.stages.begin("Looking for causes")
    means, found = table_of_means(audit, yardstick, strata), find_causes(audit, yardstick)
    groups = tuple(
        AmountGroup(
            **vars(line),
            named=group.named,
            inconclusive=_doubt(line, named=group.named),
            through=found.through.get(group.id, ()),
            pooled=means.pooled.get(group),
        )
        for group, line in means.lines.items()
    )
    notes = list(terms.notes)
    if found.model.screened_out:
        notes.append(
            f"Causes were looked for in the {len(found.model.columns)} columns that bear most on "
            f"the amount, and not in {listed(found.model.screened_out, 5)}."
        )
    return AmountResult(
        source=audit.table.label,
        rows=terms.rows,
        adverse=None,
        direct=0,
        indirect=0,
        not_significant=0,
        explained=0,
        groups=groups,
        impact=(),
        by=means.by,
        proxies=(),
        background=None,
        findings=(),
        rows_covered=0,
        settings=_resolved_options(terms, scale, threshold),
        columns=terms.readings,
        notes=tuple(notes),
        causes=found.causes,
        harmed=found.harmed,
        shortfall=found.shortfall,
    )


def _doubt(line: AmountLine, *, named: bool) -> str | None:
    """Why finding nothing would prove nothing about this group."""
    if line.outcome == "fail":
        return None
    if line.rows < LEAST_ROWS:
        return (
            f"it has {counted(line.rows, 'row')}, and under {LEAST_ROWS} are too few. "
            "Widen it with " + flag("protected") + " or " + flag("bins")
        )
    if line.gap is None:
        return "there is nobody to compare it with. Choose a narrower group with " + flag(
            "protected"
        )
    if line.adjusted and line.adjusted.gap is None:
        return "hardly anyone outside it is like it in the controls, so they can explain nothing"
    if named and line.outcome == "doubtful":
        return (
            f"its gap{' after the controls' if line.adjusted else ''} is past the threshold, with "
            f"p = {(line.adjusted or line).robust_p:.2g}. That is under {USUAL_LEVEL}, but failing "
            f"takes {line.level:.2g} or less. More rows would settle it"
        )
    return None


def _resolved_options(terms: Terms, scale: Scale, threshold: float) -> dict[str, Any]:
    """The terms as options, which give the same audit again."""
    shared = resolved_options(terms)
    return {
        "amount": terms.roles.decision.field.name,
        "worse": "lower" if scale.unit < 0 else "higher",
        "log": scale.log,
        **{name: value for name, value in shared.items() if name not in _OF_DECISIONS},
        "measure": "gap",
        "alpha": threshold,
        "standard": "gap",
    }
