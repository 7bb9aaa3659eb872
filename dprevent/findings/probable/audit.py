"""An audit whose groups are known only by probability. It gives the impact table, and no findings."""

from collections.abc import Sequence
from dataclasses import fields, replace

from dprevent.engines.base import Engine
from dprevent.findings.impact.strata import resolve_strata
from dprevent.findings.probable.likeness import read_controls
from dprevent.findings.probable.table import estimated_table
from dprevent.findings.summary import resolved_options
from dprevent.model.settings import Settings
from dprevent.model.terms import Reading, Terms
from dprevent.results.estimates import EstimatedAudit, EstimatedGroup, EstimatedLine
from dprevent.results.impact import Impact
from dprevent.tables.source import Table
from dprevent.terms.decision import Decision
from dprevent.terms.probabilities import Probabilities, probability_fields, read_probabilities
from dprevent.terms.resolve import terms_of_decision
from dprevent.text import counted, listed


def audit_by_probability(
    engine: Engine,
    table: Table,
    settings: Settings,
    decision: Decision,
    columns: Sequence[str],
    by: str | None,
) -> EstimatedAudit:
    terms, strata = terms_of_decision(engine, table, settings, decision), None
    own_fields = probability_fields(table, terms, columns)
    terms, controls = read_controls(engine, table, terms, [field.name for field in own_fields])
    if by:
        terms, strata = resolve_strata(engine, table, terms, by)
    engine.stages.begin("Estimating the groups' rates")
    probabilities = read_probabilities(engine, table, terms, own_fields)
    estimated = estimated_table(engine, terms, probabilities, list(controls.values()), strata)
    read = {name: Reading(name, "context") for name in controls}
    read |= {name: Reading(name, "protected", "number") for name in probabilities.columns}
    pairs = zip(estimated.overall, estimated.adjusted or estimated.overall, strict=True)
    return EstimatedAudit(
        source=table.label,
        rows=probabilities.rows,
        adverse=probabilities.adverse,
        direct=0,
        indirect=0,
        not_significant=0,
        explained=0,
        groups=tuple(_group(line, judged) for line, judged in pairs if line.role == "protected"),
        impact=estimated.overall,
        by=estimated.by,
        proxies=(),
        background=None,
        findings=(),
        rows_covered=0,
        settings=_options(terms, probabilities),
        columns=tuple(read.get(reading.column, reading) for reading in terms.readings),
        notes=(*terms.notes, *_notes(probabilities)),
        split_by=by,
        left_out=probabilities.left_out,
        adjusted=estimated.adjusted,
        pooled=estimated.pooled,
    )


def _group(line: EstimatedLine, judged: EstimatedLine) -> EstimatedGroup:
    """`judged` is the same line, or the one after the controls."""
    tested = replace(line, four_fifths=judged.four_fifths, level=judged.level)
    if judged is not line:
        tested = replace(tested, adjusted_ratio=judged.impact_ratio, adjusted_p=judged.p)
    return EstimatedGroup(
        **{figure.name: getattr(tested, figure.name) for figure in fields(Impact)},
        group=line.group,
        rows=line.rows,
        adverse=line.adverse,
        adverse_rate=None if line.selection_rate is None else 1 - line.selection_rate,
        selection_ratio=line.impact_ratio,
        value=None,
        low=None,
        high=None,
        support=0,
        direct=0,
        indirect=0,
        named=not line.small,  # full BISG output has groups too rare ever to be cleared
        inconclusive=judged.doubt,
        unassessed=judged.doubt is not None,
        weighted=line.weighted,
        regression=line.regression,
        standing=judged.standing,
    )


def _options(terms: Terms, probabilities: Probabilities) -> dict[str, object]:
    return resolved_options(terms) | {
        "protected_probability": [c for c in probabilities.columns if c != probabilities.reference],
        "reference": [probabilities.reference] if probabilities.reference else [],
        "context": None,
        "max_context": None,
    }


def _notes(probabilities: Probabilities) -> list[str]:
    if not probabilities.left_out:
        return []
    return [
        f"Left out {counted(probabilities.left_out, 'row')} with an empty probability in "
        f"{listed(probabilities.columns)}."
    ]
