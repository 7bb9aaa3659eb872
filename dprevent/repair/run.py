"""Run a method, apply its changes, and audit the result afresh."""

from dataclasses import dataclass

from dprevent.errors import flag
from dprevent.findings.audit import Audit, run_audit
from dprevent.quality.frequent import after_flips, counted_in
from dprevent.quality.measures import measure_quality
from dprevent.repair.baselines import massage, resample, reweigh, suppress
from dprevent.repair.group_swap import group_swap
from dprevent.repair.method import Job, Method, Repair, Reshaped
from dprevent.repair.minimal import minimal
from dprevent.repair.proxy import proxy
from dprevent.repair.rule_generalization import rule_generalization
from dprevent.repair.rule_protection import rule_protection
from dprevent.results.repairs import Quality
from dprevent.tables.source import Edits, Table
from dprevent.tables.updates import apply_changes
from dprevent.terms.items import filled_in_afterwards
from dprevent.terms.resolve import shapes_of
from dprevent.text import listed

METHODS = {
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
    after: Audit  # on the terms of the audit before
    changed: int
    quality: Quality
    notes: tuple[str, ...]
    lower_bound: int | None = None
    unfinished: str | None = None


def run_repair(job: Job) -> Outcome:
    job.audit.engine.stages.begin("Repairing")
    made = METHODS[job.settings.method].run(job)
    return _edited(job, made) if isinstance(made, Repair) else _reshaped(job, made)


def _edited(job: Job, repair: Repair) -> Outcome:
    before, engine = job.audit, job.audit.engine
    engine.stages.begin("Applying the changes")
    edits = apply_changes(engine, before.table, repair.changes)
    after, notes = before, []
    if repair.changes.rows:
        after = run_audit(engine, edits.table, before.terms, "Auditing the result")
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
    elif [field.name for field in edits.fields] == before.terms.with_role("decision"):
        later = after_flips(job.frequent, before, edits.edited)
    else:
        later = counted_in(job.frequent, after)
    quality = measure_quality(
        before, after, job.frequent, later, cells=repair.changes.rows, changed=edits.edited
    )
    return Outcome(
        edits,
        after,
        edits.edited.rows,
        quality,
        tuple(notes),
        repair.lower_bound,
        repair.unfinished,
    )


def _reshaped(job: Job, reshaped: Reshaped) -> Outcome:
    after = run_audit(job.audit.engine, reshaped.audited, reshaped.terms, "Auditing the result")
    job.audit.engine.stages.begin("Measuring quality")
    same_cells = not (reshaped.changed or reshaped.cells)  # frequent rules take no weights
    quality = measure_quality(
        job.audit,
        after,
        job.frequent,
        job.frequent.rules if same_cells else counted_in(job.frequent, after),
        cells=reshaped.cells,
        changed=None,
    )
    return Outcome(reshaped.table, after, reshaped.changed, quality, (reshaped.note,))
