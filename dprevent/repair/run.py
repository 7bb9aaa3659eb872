"""Run a method, apply its changes, and audit the result afresh."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from dprevent.causes.assess import Assessment, assess
from dprevent.engines.base import Relation
from dprevent.errors import flag
from dprevent.findings.audit import run_audit
from dprevent.quality.frequent import after_flips, counted_in
from dprevent.quality.measures import measure_quality
from dprevent.repair.baselines import massage, resample, reweigh, suppress
from dprevent.repair.group_swap import group_swap
from dprevent.repair.method import Job, Method, Repair, Reshaped
from dprevent.repair.minimal import minimal
from dprevent.repair.proxy import proxy
from dprevent.repair.restore import restore
from dprevent.repair.rule_generalization import rule_generalization
from dprevent.repair.rule_protection import rule_protection
from dprevent.results.repairs import Choice, Quality, ValueChange
from dprevent.tables.source import Edits, Table
from dprevent.tables.updates import apply_changes
from dprevent.terms.items import filled_in_afterwards
from dprevent.terms.resolve import shapes_of
from dprevent.text import listed

METHODS = {
    "restore": Method(restore, needs_groups=False, grants=True, options=("rank_by",)),
    "minimal": Method(minimal, needs_groups=False, grants=True, options=("rank_by",)),
    "rule-protection": Method(rule_protection, needs_groups=False, options=("passes",)),
    "group-swap": Method(group_swap, options=("passes",)),
    "proxy": Method(proxy, needs_groups=False, options=("passes",)),
    "rule-generalization": Method(rule_generalization, grants=True, options=("passes",)),
    "massage": Method(massage, grants=True, options=("rank_by",)),
    "reweigh": Method(reweigh, reshapes=True),
    "resample": Method(resample, reshapes=True, options=("rank_by",)),
    "suppress": Method(suppress, needs_groups=False, reshapes=True),
}


@dataclass(frozen=True)
class Outcome:
    result: Edits | Table  # changed cells, or a reshaped table
    after: Assessment  # on the terms of the audit before
    changed: int
    quality: Quality
    notes: tuple[str, ...]
    lower_bound: int | None = None
    unfinished: str | None = None
    granted: Mapping[str, int] = field(default_factory=dict)
    choice: Choice | None = None
    values: tuple[ValueChange, ...] = ()


def run_repair(job: Job) -> Outcome:
    job.audit.engine.stages.begin("Repairing")
    made = METHODS[job.settings.method].run(job)
    return _edited(job, made) if isinstance(made, Repair) else _reshaped(job, made)


def _edited(job: Job, repair: Repair) -> Outcome:
    before, engine = job.audit, job.audit.engine
    engine.stages.begin("Applying the changes")
    edits, assessed = repair.applied or _applied(job, repair.changes)
    after, notes = assessed.audit, []
    if repair.changes.rows:
        outcomes = [edits.table.field(name, "") for name in before.terms.with_role("outcome")]
        shapes = shapes_of(engine, edits.table, before.terms, outcomes)
        if disguised := [
            f.name for f in outcomes if not filled_in_afterwards(f.name, shapes[f.name])
        ]:
            notes.append(
                f"In the cleaned table, {listed(disguised)} no longer follows the decision. "
                "Leave it out of later audits and models with " + flag("ignore") + "."
            )
    engine.stages.begin("Measuring quality")
    if not repair.changes.rows:
        later = job.frequent.rules
    elif [one.name for one in edits.fields] == before.terms.with_role("decision"):
        later = after_flips(job.frequent, before, edits.edited)
    else:
        later = counted_in(job.frequent, after)
    quality, unchecked = measure_quality(
        before, after, job.frequent, later, cells=repair.changes.rows, changed=edits.edited
    )
    values = tuple(
        ValueChange(before.table.fields[row.place].name, row.old, row.new, row.cells)
        for row in engine.fetch("repair/changes.by_value", changes=repair.changes, most=10)
    )
    return Outcome(
        edits,
        assessed,
        edits.edited.rows,
        quality,
        (*notes, *unchecked),
        repair.lower_bound,
        repair.unfinished,
        repair.granted,
        repair.choice,
        values,
    )


def _applied(job: Job, changes: Relation) -> tuple[Edits, Assessment]:
    before = job.audit
    edits = apply_changes(before.engine, before.table, changes)
    if not changes.rows and job.assessed:
        return edits, job.assessed
    return edits, assess(run_audit(before.engine, edits.table, before.terms, "Auditing the result"))


def _reshaped(job: Job, reshaped: Reshaped) -> Outcome:
    assessed = assess(
        run_audit(job.audit.engine, reshaped.audited, reshaped.terms, "Auditing the result")
    )
    after = assessed.audit
    job.audit.engine.stages.begin("Measuring quality")
    same_cells = not (reshaped.changed or reshaped.cells)  # frequent rules take no weights
    quality, unchecked = measure_quality(
        job.audit,
        after,
        job.frequent,
        job.frequent.rules if same_cells else counted_in(job.frequent, after),
        cells=reshaped.cells,
        changed=None,
    )
    return Outcome(reshaped.table, assessed, reshaped.changed, quality, (reshaped.note, *unchecked))
